- name: temperature-compared-as-an-integer
  class: unit-or-format
  why: Spark cuts the text '8.4' to 8 to compare it with an integer limit, so a warm fridge passes.
  find: fields["t"].cast("double")
  replace: fields["t"]
- name: nulls-sort-last
  class: null-handling
  why: In Hive 4 a descending order starts with the nulls, so the copy that came over a cable wins.
  find: F.desc_nulls_first("rssi")
  replace: F.desc("rssi")
- name: variance-of-a-sample
  class: wrong-calculation
  why: Hive's variance is that of the population, and Spark's that of a sample.
  find: F.var_pop(
  replace: F.variance(
- name: hash-drops-the-high-bits
  class: wrong-calculation
  why: Hive's hash of a bigint folds its upper half into the lower, and is not the number itself.
  find: number.bitwiseXOR(F.shiftrightunsigned(number, 32))
  replace: number
