CREATE TABLE md_item (
    item_id VARCHAR(10) PRIMARY KEY,
    supply_type VARCHAR(6),
    stock_uom VARCHAR(4),
    safety_qty INT COMMENT '空表示没有要求，下同',
    min_lot INT,
    pack_multiple INT,
    successor_id VARCHAR(10) COMMENT '后继料'
);

CREATE TABLE md_uom (
    from_uom VARCHAR(4),
    to_uom VARCHAR(4),
    factor INT COMMENT '1 个 from_uom 等于多少 to_uom'
);

CREATE TABLE bom_head (
    bom_id INT PRIMARY KEY,
    item_id VARCHAR(10),
    state VARCHAR(6),
    valid_from DATE,
    base_qty INT COMMENT '基准数量',
    source VARCHAR(6)
);

CREATE TABLE bom_line (
    bom_id INT,
    line_no INT,
    child_id VARCHAR(10),
    qty DECIMAL(10,3),
    uom VARCHAR(4),
    scrap_pct DECIMAL(4,1) COMMENT '损耗率，百分数',
    PRIMARY KEY (bom_id, line_no)
);

CREATE TABLE so_line (
    so_id INT PRIMARY KEY,
    item_id VARCHAR(10),
    due_date DATE,
    ordered INT,
    shipped INT,
    state VARCHAR(6) COMMENT '除取消和草稿外都有效'
);

CREATE TABLE wh_location (
    location VARCHAR(10) PRIMARY KEY,
    warehouse VARCHAR(8),
    nettable CHAR(1) COMMENT '是否参与计划'
);

CREATE TABLE wh_snapshot (
    snap_date DATE,
    location VARCHAR(10),
    item_id VARCHAR(10),
    qty INT COMMENT '该物料在该库位的全部结存'
);

CREATE TABLE wh_upload (
    warehouse VARCHAR(8),
    snap_date DATE,
    line_cnt INT COMMENT '该次快照应有的结存条数，每个库位的每种物料一条',
    PRIMARY KEY (warehouse, snap_date)
);

CREATE TABLE wo_issue (
    bom_id INT,
    line_no INT,
    parent_qty INT COMMENT '工单数量',
    issued_qty INT COMMENT '定额领料量，库存单位'
) COMMENT '已完工工单的领料记录';

CREATE TABLE mrp_plan (
    item_id VARCHAR(10) PRIMARY KEY,
    gross_qty BIGINT,
    available_qty BIGINT,
    net_qty BIGINT,
    planned_qty BIGINT
);
