- name: previous-stretch-only
  class: wrong-calculation
  why: Comparing with the previous stretch misses a long one that contains several.
  find: Window.unboundedPreceding, -1
  replace: -1, -1
- name: normal-speed-dropped
  class: null-handling
  why: The speed filter loses the stretches whose speed is null.
  find: coalesce(speed, 1)
  replace: speed
- name: videos-without-chapters-lost
  class: dropped-rows
  why: A plain explode drops a video whose array is null.
  find: F.explode_outer
  replace: F.explode
