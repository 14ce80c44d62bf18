CREATE TABLE cat_patch_inbox (
    delivery_id INT PRIMARY KEY,
    title_id INT,
    patch_no INT,
    body TEXT
);

CREATE TABLE cat_locked_field (
    title_id INT,
    field VARCHAR(20),
    PRIMARY KEY (title_id, field)
);

CREATE TABLE cat_studio (
    studio VARCHAR(20) PRIMARY KEY,
    contact VARCHAR(40)
);

CREATE TABLE cat_title (
    title_id INT PRIMARY KEY,
    version INT NOT NULL,
    doc JSON NOT NULL
);
