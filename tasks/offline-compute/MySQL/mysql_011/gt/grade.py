def rule_each_article_has_one_canonical_slug(result):
    bad = result.sql("SELECT article_id FROM cms_slug GROUP BY 1 HAVING sum(is_canonical::INT) <> 1")
    assert bad.empty, f"{len(bad)} articles have no canonical slug, or several"
