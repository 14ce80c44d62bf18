- name: wrap-taken-for-reset
  why: The bytes between the last reading and the counter's limit are lost.
  find: out_octets - last_octets + 4294967296
  replace: out_octets
- name: timeouts-break-the-chain
  why: The reading after a timeout has a null before it, and its interval is lost.
  find: WHERE out_octets IS NOT NULL
  replace: ""
- name: long-gaps-count
  why: An interval that spans an outage is billed to one window.
  find: WHERE span_sec <= 600
  replace: ""
- name: nominal-polling-interval
  why: The rate assumes that polls are exactly a minute apart.
  find: / span_sec)
  replace: / 60)
