- name: month-end-not-kept
  class: time-boundary
  why: Hive 的 add_months 把月末对到月末，Spark 的只保留几号。
  find: last_day(l.same_day)
  replace: l.same_day
- name: rate-compared-as-an-integer
  class: unit-or-format
  why: Spark 把 '0.75' 截成 0 再和 0 比较，不到 1% 的手续费就没了。
  find: CAST(l.fee_pct AS DOUBLE) > 0
  replace: l.fee_pct > 0
- name: greatest-skips-nulls
  class: null-handling
  why: 缺一个评分时，Hive 的 greatest 是 NULL。
  find: c.inner_score IS NULL OR c.bureau_score IS NULL
  replace: "false"
- name: buckets-by-sparks-hash
  class: wrong-calculation
  why: Spark 的 hash 是 Murmur3，客户会被分到别的实验组。
  find: hashes[0] * 31 + hashes[1]
  replace: hash(city, cust_no)
