- name: dot-is-a-wildcard
  why: Patterns become regular expressions unescaped, so `.logs` matches `-logs`.
  find: re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".")
  replace: pattern.replace("*", ".*").replace("?", ".")
- name: direct-groups-only
  why: Groups that contain the user's groups are not followed, which also loses their denials.
  find: "for holder in holders:"
  replace: "for holder in holders[:1]:"
- name: boundary-cannot-deny
  why: Only the Allow statements of the boundary are read.
  find: "[*own, boundary]"
  replace: own
- name: group-names-taken-as-current
  why: A policy goes to whichever group has the recorded name today.
  find: "holder = new"
  replace: "holder = old"
- name: scan-status-trusted
  why: A scan that succeeded but was only partly loaded is used.
  find: " AND loaded = resources_seen"
  replace: ""
