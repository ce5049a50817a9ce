<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ id }}</id>
  <title>{{ title }}</title>
  <updated>{{ updated | format_moment }}</updated>
  <author><name>{{ title }}</name></author>
  <generator>socialtl</generator>
  {% if address %}
  <link rel="self" type="application/atom+xml" href="{{ address }}/feed.atom"/>
  <link rel="alternate" type="text/html" href="{{ address }}"/>
  {% endif %}
  {% for item in items %}
  <entry>
    <id>{{ item.id }}</id>
    <title>{{ item.timeline.title }}: {{ item.headline or item.day | long_date }}</title>
    <published>{{ item.timeline.start_of(item.day).astimezone(item.timeline.zone) | format_moment }}</published>
    <updated>{{ item.updated | format_moment }}</updated>
    {% if item.timeline.address %}
    <link rel="alternate" type="text/html" href="{{ item.timeline.address_of(item.day) }}"/>
    {% endif %}
    <content type="html">{{ item.content }}</content>
  </entry>
  {% endfor %}
</feed>
