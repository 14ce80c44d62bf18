ambiguities:
- id: least_impressions
  question: 曝光太少的门槛是多少？
  keywords: [太少, 门槛, 阈值, 至少, 最低, 最少, 下限, 低于, threshold, minimum, too few]
  answer: 素材这几天的曝光合计达到 5000 才参加排名。
  otherwise: {find: '>= 5000', replace: '>= 1000'}
- id: pooled_rate
  question: 点击率是总点击除以总曝光，还是每天的平均？
  keywords: [平均, 除以, 总点击, 加权, 计算, 口径, 怎么算, average, mean, divid, pooled]
  answer: 点击率是这几天的总点击除以总曝光，不是每日点击率的平均。
  otherwise: {find: 'ads["点击"] / ads["曝光"]', replace: 'ads["daily"]'}
- id: ties
  question: 名次并列时怎么处理？
  keywords: [并列, 相同, 一样, 相等, 平局, tie, tied, equal]
  answer: 并列的都保留，所以一个渠道可以多于两个素材。
  otherwise: {find: method="min", replace: method="first"}
