- name: dot-is-a-wildcard
  class: unit-or-format
  why: Patterns become regular expressions unescaped, so `.logs` matches `-logs`.
  find: re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".")
  replace: pattern.replace("*", ".*").replace("?", ".")
- name: direct-groups-only
  class: chain-cut-short
  why: Groups that contain the user's groups are not followed, which also loses their denials.
  find: "for holder in holders:"
  replace: "for holder in holders[:1]:"
- name: group-names-taken-as-current
  class: point-in-time
  why: A policy goes to whichever group has the recorded name today.
  find: "holder = new"
  replace: "holder = old"
- name: scan-rows-counted
  class: duplicate-records
  why: Rows that were loaded twice make a partly loaded scan look whole.
  find: .dropDuplicates(["scan_id", "resource"])
  replace: ""
- name: empty-scan-skipped
  class: null-handling
  why: A scan that found nothing has no rows, so deleted resources come back from the scan before it.
  find: coalesce(loaded, 0)
  replace: loaded
- name: namesake-inherits-policies
  class: wrong-key
  why: A new user gets the policies of a leaver who had the same name.
  find: kind == "USER" and attached_on < created.get(recorded, attached_on)
  replace: "False"
