- name: login-key-taken-as-opaque
  class: unit-or-format
  why: login_key is a digest of the email address, so it links shop accounts to the call centre's records.
  find: (hashlib.md5, hashlib.sha256)
  replace: ()
- name: ignores-points-returns-and-vouchers
  class: wrong-key
  why: Carried points, a return and a voucher each lead back to purchases on another record of the same person.
  find: links >> bit & 1 for
  replace: (links & 15) >> bit & 1 for
- name: tills-read-alike
  class: unit-or-format
  why: Some stores key in the given name as the surname.
  find: avg(length(surname)) < avg(length(given)) AS swapped
  replace: false AS swapped
