# The house rule that the author played this battle with.
format: 1
title: Simplicity in Practice, for a meeting engagement
author: A blog's variant of Neil Thomas's Simplicity in Practice
extends: simplicity

command:
  all_until_first_shot: true    # sourced: everybody is in command until somebody fires or fights
