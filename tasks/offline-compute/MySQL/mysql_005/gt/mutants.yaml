- name: serial-alone
  why: A serial revoked by one issuer revokes the certificates of all.
  find: e.issuer_key = REPLACE(c.issuer_key, ':', '') AND
  replace: ''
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
