- name: versions-sorted-as-text
  class: unit-or-format
  why: As text, version 9500 sorts after 10500, so finished pods still count.
  find: F.col("resource_version").cast("bigint")
  replace: F.col("resource_version")
- name: init-containers-added
  class: wrong-calculation
  why: Init containers are charged on top of the others.
  find: F.greatest(main, init)
  replace: main + F.coalesce(init, F.lit(0.0))
- name: namespace-defaults-ignored
  class: null-handling
  why: A container that states no request reserves nothing.
  find: ' F.col("default_requests")[resource],'
  replace: ""
