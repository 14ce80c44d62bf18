- name: each-cookie-alone
  class: wrong-key
  why: A browser that loses its cookie keeps its clock's error, which joins its short-lived ids into one machine.
  find: for threshold in (10, 8, 7, 6, 5, 4, 3.5, 3)
  replace: for threshold in ()
- name: whole-ipv6-address
  class: wrong-key
  why: Only the prefix of an IPv6 address is the household's. The rest changes from play to play.
  find: regexp_extract(ip, '^(\w+:){3}')
  replace: ip
- name: ignores-the-place-in-the-book
  class: wrong-filter
  why: A listener carries on with a book on another device, near where the last play ended.
  find: WHERE b.from_second > 0 AND
  replace: WHERE b.from_second < 0 AND
