- name: versions-as-text
  class: unit-or-format
  why: 2.10.0 sorts before 2.9.4.
  find: "tuple(map(int, version.split(\".\")))"
  replace: "version"
- name: removed-packages-stay
  class: point-in-time
  why: A package's last sighting is taken for the present.
  find: "PARTITION BY host"
  replace: "PARTITION BY host, package"
