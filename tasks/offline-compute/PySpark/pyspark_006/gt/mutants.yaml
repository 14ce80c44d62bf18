- name: leftmost-address
  class: wrong-calculation
  why: The first forwarded address is trusted, although the client forges it.
  find: F.max_by("ip", "hop")
  replace: F.min_by("ip", "hop")
- name: exemptions-filtered-first
  class: wrong-filter
  why: Exempt ranges are dropped before matching, so the wider range around them hits.
  find: networks("dim.threat_intel")
  replace: networks("dim.threat_intel").where("label <> '误报豁免'")
- name: newest-beats-longest
  class: wrong-calculation
  why: The newest entry wins instead of the most specific one.
  find: F.struct("prefix", "valid_from")
  replace: F.struct("valid_from", "prefix")
