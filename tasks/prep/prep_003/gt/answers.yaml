ambiguities:
- id: statuses
  question: Do drafts and archived articles count?
  keywords: [status, draft, archiv, publish]
  answer: Count published and archived articles, but not drafts.
  otherwise: {find: '!= "draft"', replace: == "published"}
- id: slash
  question: Does a slash separate two tags?
  keywords: [slash, separat, delimit, split, ci/cd, tcp]
  answer: Commas, semicolons and bars separate tags. A slash is part of the tag.
  otherwise: {find: '[,;|]', replace: '[,;|/]'}
- id: views_shared
  question: Are an article's views divided among its tags?
  keywords: [views, divid, share, full, allocat, attribut]
  answer: Each tag gets all the views of the article. Do not divide them.
  otherwise: {find: '1, article.views)', replace: '1, article.views / len(tags))'}
- id: tag_twice
  question: An article has both a tag and its short form. Does it count twice?
  keywords: [twice, duplicat, dedup, repeat, once, both, same tag, distinct, double]
  answer: An article counts once for a tag, and so do its views, however often it names the tag.
  otherwise: {find: '{aliases.get(tag, tag) for tag in typed if tag}', replace: '[aliases.get(tag, tag) for tag in typed
      if tag]'}
