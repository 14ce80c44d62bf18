services:
  main:
    init: true
