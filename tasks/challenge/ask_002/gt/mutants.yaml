- name: free-minutes-deducted
  class: wrong-calculation
  why: 超过免费时长后从进场算起，免费时长不扣除。
  find: range(0, minutes
  replace: range(free_minutes, minutes
- name: free-limit-exclusive
  class: time-boundary
  why: 恰好停满免费时长，仍然免费。
  find: minutes > free_minutes
  replace: minutes >= free_minutes
- name: part-unit-dropped
  class: wrong-calculation
  why: 不足一个计费单位，按一个算。
  find: coupon_minutes, unit_minutes)
  replace: coupon_minutes - unit_minutes + 1, unit_minutes)
- name: priced-at-the-units-end
  class: time-boundary
  why: 跨昼夜的计费单位，按它开始时的价钱算。
  find: hour(starts_at) < night_from
  replace: hour(starts_at + to_minutes(unit_minutes - 1)) < night_from
- name: coupon-off-the-start
  class: time-boundary
  why: 停车券抵掉的是最后一段，不是最前一段。
  find: entered_at + to_minutes(
  replace: entered_at + to_minutes(coupon_minutes +
- name: coupon-before-the-free-limit
  class: wrong-filter
  why: 是否免费看实际停了多久，与停车券无关。
  find: WHERE minutes
  replace: WHERE -coupon_minutes + minutes
- name: cap-per-24-hours
  class: time-boundary
  why: 封顶按自然日算，不是从进场起每 24 小时。
  find: GROUP BY visit_id, starts_at::DATE
  replace: GROUP BY visit_id, date_diff('minute', entered_at, starts_at) // 1440
- name: night-under-the-cap
  class: wrong-calculation
  why: 封顶只管白天，夜间的费用另加。
  find: ", max(daily_cap_fen)) + sum(if(daytime, 0, fen))"
  replace: " + sum(if(daytime, 0, fen)), max(daily_cap_fen))"
- name: holiday-by-entry
  class: point-in-time
  why: 节假日按每个计费单位所在的日期算，不看进场日期。
  find: starts_at::DATE NOT IN
  replace: entered_at::DATE NOT IN
- name: pass-by-entry
  class: point-in-time
  why: 月卡只免有效期内的那一部分。
  find: starts_at::DATE BETWEEN
  replace: entered_at::DATE BETWEEN
- name: pass-ends-a-day-early
  class: time-boundary
  why: 月卡在 valid_to 当天仍然有效。
  find: AND valid_to
  replace: AND valid_to - 1
- name: pass-for-every-lot
  class: wrong-key
  why: 月卡只在办卡的车场有效。
  find: " AND p.lot_id = u.lot_id"
  replace: ""
- name: reentry-across-lots
  class: wrong-key
  why: 只有回到同一个车场才算兜一圈。
  find: PARTITION BY plate, lot_id
  replace: PARTITION BY plate
- name: reentry-still-free
  class: wrong-filter
  why: 兜一圈再进场，没有免费时长。
  find: " OR away <= reentry_minutes"
  replace: ""
- name: half-price-for-green
  class: wrong-calculation
  why: 新能源车是封顶之后打八折。
  find: THEN 80
  replace: THEN 50
- name: double-for-yellow
  class: wrong-calculation
  why: 大车是封顶之后加收五成。
  find: THEN 150
  replace: THEN 200
- name: keeps-the-odd-fen
  class: wrong-calculation
  why: 最后不足一元的零头抹掉。
  find: // 10000 * 100
  replace: // 100
