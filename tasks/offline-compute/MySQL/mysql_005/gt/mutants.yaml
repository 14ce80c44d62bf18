- name: hold-never-lifted
  why: The first entry decides, so a lifted hold stays.
  find: e.effective_on DESC
  replace: e.effective_on
- name: shortest-path
  why: The shortest path is taken for the one that lasts longest.
  find: until DESC, n
  replace: n, until DESC
- name: path-length-ignored
  why: Path length limits are not checked.
  find: AND (c.pathlen IS NULL OR p.n - 1 <= c.pathlen)
  replace: ''
- name: every-serial-hexadecimal
  why: The second feed's decimal serials match nothing.
  find: IF(e.feed = 'ocsp', 10, 16)
  replace: '16'
- name: default-certificate-judged
  why: The latest scan counts although it asked for no name.
  find: AND handshake ->> '$.sni' IS NOT NULL
  replace: ''
