- name: staging-files-counted
  class: wrong-filter
  why: A file in a hidden folder is not data, whatever its own name.
  find: "'[.]db/.*/[._]'"
  replace: "'/[._][^/]*$'"
- name: large-files-are-split
  class: wrong-calculation
  why: A folder of very large files gives a negative saving.
  find: least(merged_cnt, file_cnt)
  replace: merged_cnt
- name: database-exemption-missed
  class: wrong-filter
  why: An asterisk exempts the whole database.
  find: IN (f.table_name, '*')
  replace: = f.table_name
