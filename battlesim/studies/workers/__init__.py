"""Fighting a study's battles: in this process, in a pool, or on a cluster."""
