WITH live AS (
  SELECT module, string_key, revision, english
  FROM (SELECT *, row_number() OVER (PARTITION BY module, string_key ORDER BY revision DESC) AS nth FROM ods.source_string) s
  WHERE nth = 1 AND NOT is_deleted
), approved AS (
  SELECT *, row_number() OVER (PARTITION BY module, string_key, locale ORDER BY saved_at DESC) AS nth
  FROM ods.translation
  WHERE state = 'approved'
), checked AS (
  SELECT t.module, t.string_key,
         map_from_entries(collect_list(struct(
           t.locale,
           trim(t.translated) <> '' AND seen.english = s.english
             AND sort_array(array_distinct(regexp_extract_all(t.translated, '[{][A-Za-z0-9_]+[}]', 0)))
               = sort_array(array_distinct(regexp_extract_all(s.english, '[{][A-Za-z0-9_]+[}]', 0)))
         ))) AS usable
  FROM approved t
  JOIN live s ON s.module = t.module AND s.string_key = t.string_key
  JOIN ods.source_string seen ON seen.module = t.module AND seen.string_key = t.string_key AND seen.revision = t.source_revision
  WHERE t.nth = 1
  GROUP BY t.module, t.string_key
), grid AS (
  SELECT s.module, l.locale, nvl(v.daily_views, 1) AS weight,
         CASE WHEN c.usable[l.locale] THEN 'own'
              WHEN c.usable[l.fallback_locale] THEN 'fallback'
              WHEN NOT c.usable[l.locale] THEN 'broken'
              ELSE 'missing' END AS shown
  FROM live s
  JOIN dim.locale l ON l.is_launched
  LEFT JOIN checked c ON c.module = s.module AND c.string_key = s.string_key
  LEFT JOIN dws.string_views v ON v.module = s.module AND v.string_key = s.string_key
)
INSERT OVERWRITE TABLE ads.translation_coverage
SELECT module, locale, count_if(shown = 'own'), count_if(shown = 'fallback'), count_if(shown = 'broken'),
       count_if(shown = 'missing'), round(sum(if(shown IN ('own', 'fallback'), weight, 0)) / sum(weight), 4)
FROM grid
GROUP BY module, locale;
