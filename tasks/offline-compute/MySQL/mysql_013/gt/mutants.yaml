- name: previous-range-only
  class: wrong-calculation
  why: A claim inside a larger one opens a false gap.
  find: UNBOUNDED PRECEDING
  replace: 1 PRECEDING
- name: vrfs-mixed
  class: wrong-key
  why: Claims of one VRF block addresses in the other.
  find: c.vrf = s.vrf AND
  replace: ''
- name: block-not-aligned
  class: wrong-calculation
  why: A CIDR claim starts at the address as written.
  find: a & ~host_bits
  replace: a
- name: claims-by-start
  class: wrong-filter
  why: A claim counts only in the subnet where it starts.
  find: c.hi >= s.lo
  replace: c.lo >= s.lo
