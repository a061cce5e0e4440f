# Reaction Points, with the vulnerability factors that the author diced. Here `good` and `poor` mean nothing else.
format: 1
title: Reaction Points, as its author diced it
extends: reaction-points

combat:
  vulnerability: {good: [30, 30, 30], poor: [20, 20, 20]}
  morale:
    grade: {good: 80, poor: 80}
  melee:
    quality: {good: 0, poor: 0}
