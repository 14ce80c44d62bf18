ambiguities:
- id: home_city
  question: 一个人的几张卡城市不同，算哪个城市？
  keywords: [城市, 归属, 最早, 哪个城市, city, cities]
  answer: 会员归属于最早登记的那张卡的城市，积分也全部算在这个城市。
  otherwise: {find: '"城市": "first"', replace: '"城市": "last"'}
- id: points
  question: 合并时积分是相加，还是只取一张卡的？
  keywords: [积分, 相加, 累加, 求和, 余额, point, sum]
  answer: 同一个人各张卡的积分相加。
  otherwise: {find: '"积分": "sum"', replace: '"积分": "last"'}
- id: no_phone
  question: 手机号为空的卡怎么处理？
  keywords: [为空, 空白, 空值, 缺失, 没有手机, 无手机, 没填, 未填, blank, missing, empty, no phone]
  answer: 没有手机号的卡是门店的临时卡，不算会员，积分也不计。
  otherwise: {find: fillna(""), replace: 'fillna(cards["卡号"])'}
