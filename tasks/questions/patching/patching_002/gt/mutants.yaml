- name: versions-as-text
  why: 2.10.0 sorts before 2.9.4.
  find: "tuple(map(int, version.split(\".\")))"
  replace: "version"
- name: removed-packages-stay
  why: A package's last sighting is taken for the present.
  find: "PARTITION BY host"
  replace: "PARTITION BY host, package"
