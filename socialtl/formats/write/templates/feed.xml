<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ id }}</id>
  <title>{{ title }}</title>
  <updated>{{ updated | format_moment }}</updated>
  <author><name>{{ author or title }}</name></author>
  <generator>socialtl</generator>
  {% if address %}
  <link rel="self" type="application/atom+xml" href="{{ address }}/feed.atom"/>
  <link rel="alternate" type="text/html" href="{{ address }}"/>
  {% endif %}
  {% for item in items %}
  <entry>
    <id>{{ item.id }}</id>
    <title>{{ item.title }}</title>
    <published>{{ item.published | format_moment }}</published>
    <updated>{{ item.updated | format_moment }}</updated>
    {% if item.link %}
    <link rel="alternate" type="text/html" href="{{ item.link }}"/>
    {% endif %}
    <content type="html">{{ item.content }}</content>
  </entry>
  {% endfor %}
</feed>
