CREATE TABLE cms_article (
    article_id INT PRIMARY KEY,
    site VARCHAR(8)
);

CREATE TABLE cms_revision (
    article_id INT,
    revision INT,
    title VARCHAR(80),
    published_on DATE COMMENT 'NULL for a draft',
    PRIMARY KEY (article_id, revision)
);

CREATE TABLE cms_translit (
    letter VARCHAR(1) COLLATE utf8mb4_bin PRIMARY KEY,
    replacement VARCHAR(5) COLLATE utf8mb4_bin
);

CREATE TABLE cms_reserved (
    site VARCHAR(8) COMMENT 'NULL: on every site',
    slug VARCHAR(90)
);

CREATE TABLE cms_slug (
    site VARCHAR(8),
    slug VARCHAR(90),
    base VARCHAR(80) NOT NULL,
    article_id INT NOT NULL,
    is_canonical TINYINT NOT NULL,
    created_on DATE NOT NULL,
    PRIMARY KEY (site, slug),
    UNIQUE KEY one_canonical ((IF(is_canonical = 1, article_id, NULL)))
);
