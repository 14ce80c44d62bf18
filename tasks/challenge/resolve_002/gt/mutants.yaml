- name: ignores-upload-order
  class: wrong-key
  why: 批量上架的店，链接号的顺序就是条码的顺序，前后的链接能定出标题没写的口味。
  find: '"order": m.from_upload_order,'
  replace: ""
- name: ignores-price-changes
  class: point-in-time
  why: 同系列的单品原价相同，但调价的时间各不相同，跟价的店会在同一时间变价。
  find: m.from_codes() + m.moves
  replace: m.from_codes()
- name: each-listing-alone
  class: wrong-key
  why: 用同一张图、同一个批发商编码的链接卖的是同一个单品，一家店没写的口味可以从别家得知。
  find: np.bincount(groups)[groups] > 1)
  replace: np.bincount(groups)[groups] > 12)
