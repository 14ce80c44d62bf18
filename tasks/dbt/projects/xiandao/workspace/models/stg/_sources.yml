version: 2

sources:
  - name: ods
    tables:
      - name: store
      - name: category
        description: 类目树，最多三级。商品可以挂在任何一级。
      - name: supplier
      - name: sku
      - name: sku_cost
      - name: member
      - name: order_log
        description: 订单的每个版本一行，可能重复同步。
      - name: order_item
      - name: refund
      - name: delivery
      - name: receipt
      - name: stock_move
      - name: shelf_price
        description: 各门店当晚导出的在售商品和价格，每晚整表覆盖。
