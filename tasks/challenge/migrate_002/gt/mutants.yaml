- name: width-matters
  class: wrong-key
  why: utf8mb4_0900_ai_ci 不分全角半角，全角录入的卡号和代码也对得上。
  find: unicodedata.normalize("NFKC", text).lower()
  replace: text.lower()
- name: unlisted-item-starts-afresh
  class: null-handling
  why: SELECT INTO 查不到时变量保持原值，目录外的项目沿用上一条费用的类别和限价。
  find: "            pct = 100\n"
  replace: "            kind, pct, cap = None, 100, None\n"
- name: bill-numbers-without-gaps
  class: wrong-calculation
  why: 用户变量不随事务回滚，计价之后才退回的就诊也占一个单号。
  find: sum(numbered) OVER
  replace: sum(if(errno IS NULL, 1, 0)) OVER
- name: whole-last-day
  class: time-boundary
  why: 旧程序的年度到第 365 天的零点为止，之后出院的不结算。
  find: first + timedelta(364)
  replace: first + timedelta(365)
