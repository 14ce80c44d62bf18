version: 2

models:
  - name: dim_member
    description: 每个会员账号一行。person_id 是它最终并入的账号，没有合并过的就是它自己。
  - name: dwd_order
    description: >
      每笔有效订单一行：按最新版本，已支付且没有取消。pay_date 是支付的业务日期，paid_fen 是商品金额减整单优惠加运费。
      所有商品（含赠品）都按件数退完的，is_fully_refunded 为真。
    columns:
      - name: order_id
        data_tests: [unique]
  - name: dwd_refund
    description: 有效订单上每笔成功的退款一行。一个订单行可以分几次退。
  - name: dws_store_day
    description: 每家门店每个有销售的业务日期一行。buyer_cnt 是下单的会员人数，合并过的账号算一个人，不含散客。
  - name: dws_stock_day
    description: 每家门店、每个商品、每个有库存流水的业务日期一行。closing_qty 是当天结束时的结存。
