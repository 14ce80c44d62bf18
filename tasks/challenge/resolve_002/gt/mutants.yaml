- name: ignores-upload-order
  class: wrong-key
  why: 批量上架的店，链接号的顺序就是条码的顺序，前后的链接能定出标题没写的口味。
  find: .mean() > 0.72
  replace: .mean() > 9
- name: each-listing-alone
  class: wrong-key
  why: 用同一张图的链接卖的是同一个单品，一家店也不会重复上架，所以标题没写的口味可以从别的链接得知。
  find: ROUNDS = 10
  replace: ROUNDS = 0
- name: needs-the-flavor-in-the-title
  class: dropped-rows
  why: 多数标题不写口味，但价格、主图和上架顺序往往能把它定下来。
  find: '[conf > 0.44]'
  replace: '[(conf > 0.44) & T.f.notna().to_numpy()]'
