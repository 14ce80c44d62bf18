WITH live AS (
  SELECT module, string_key, revision, english
  FROM (SELECT *, row_number() OVER (PARTITION BY module, string_key ORDER BY revision DESC) AS nth FROM ods.source_string) s
  WHERE nth = 1 AND NOT is_deleted
), approved AS (
  SELECT *, row_number() OVER (PARTITION BY module, string_key, locale ORDER BY saved_at DESC) AS nth
  FROM ods.translation
  WHERE state = 'approved'
), checked AS (
  -- The pattern keeps the placeholders of a text, and drops what is around them.
  SELECT t.module, t.string_key, t.locale,
         trim(t.translated) <> '' AND seen.english = s.english
           AND concat_ws('', sort_array(array_distinct(
                 split(regexp_replace(t.translated, '(?s).*?([{][A-Za-z0-9_]+[}])|.+', '$1,'), ','))))
             = concat_ws('', sort_array(array_distinct(
                 split(regexp_replace(s.english, '(?s).*?([{][A-Za-z0-9_]+[}])|.+', '$1,'), ',')))) AS usable
  FROM approved t
  JOIN live s ON s.module = t.module AND s.string_key = t.string_key
  JOIN ods.source_string seen ON seen.module = t.module AND seen.string_key = t.string_key AND seen.revision = t.source_revision
  WHERE t.nth = 1
), grid AS (
  SELECT s.module, l.locale, nvl(v.daily_views, 1) AS weight,
         CASE WHEN own.usable THEN 'own'
              WHEN fallback.usable THEN 'fallback'
              WHEN NOT own.usable THEN 'broken'
              ELSE 'missing' END AS shown
  FROM live s
  CROSS JOIN dim.locale l
  LEFT JOIN checked own ON own.module = s.module AND own.string_key = s.string_key AND own.locale = l.locale
  LEFT JOIN checked fallback
    ON fallback.module = s.module AND fallback.string_key = s.string_key AND fallback.locale = l.fallback_locale
  LEFT JOIN dws.string_views v ON v.module = s.module AND v.string_key = s.string_key
  WHERE l.is_launched
)
INSERT OVERWRITE TABLE ads.translation_coverage
SELECT module, locale, sum(if(shown = 'own', 1, 0)), sum(if(shown = 'fallback', 1, 0)),
       sum(if(shown = 'broken', 1, 0)), sum(if(shown = 'missing', 1, 0)),
       round(sum(if(shown IN ('own', 'fallback'), weight, 0)) / sum(weight), 4)
FROM grid
GROUP BY module, locale;
