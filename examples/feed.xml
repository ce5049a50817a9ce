<?xml version="1.0" encoding="UTF-8"?>
<!-- Fiction, written for the tutorial by a language model. -->
<rss version="2.0">
  <channel>
    <title>Lindhaven Post</title>
    <link>https://post.example/</link>
    <description>An invented newspaper</description>
    <item>
      <title>Crack closes Aldous Bridge</title>
      <guid>https://post.example/bridge-closed</guid>
      <pubDate>Mon, 06 May 2024 08:30:00 +0100</pubDate>
      <description><![CDATA[
        <p>Lindhaven closed the Aldous Bridge on Monday after inspectors found a crack in one of its main girders.
        About 30,000 vehicles cross the bridge each day.</p>
        <p>Drivers face a detour of eleven miles through Marsh End. The city council said that engineers would need
        two days to judge the damage.</p>
      ]]></description>
    </item>
    <item>
      <title>Library extends its summer hours</title>
      <guid>https://post.example/library-hours</guid>
      <pubDate>Mon, 06 May 2024 12:00:00 +0100</pubDate>
      <description>The central library will stay open until nine in the evening from June.</description>
    </item>
    <item>
      <title>Free ferry starts beside the closed Aldous Bridge</title>
      <guid>https://post.example/ferry</guid>
      <pubDate>Tue, 07 May 2024 17:10:00 +0100</pubDate>
      <description><![CDATA[
        <p>A free ferry began carrying commuters past the closed Aldous Bridge on Tuesday. The boat takes 120
        passengers and leaves Corn Quay every twenty minutes.</p>
        <p>Shopkeepers on the north bank said that their trade had fallen by half.</p>
      ]]></description>
    </item>
    <item>
      <title>Aldous Bridge may be demolished</title>
      <guid>https://post.example/demolition</guid>
      <pubDate>Wed, 08 May 2024 07:00:00 +0100</pubDate>
      <description>The city council is preparing to demolish the Aldous Bridge, according to two contractors.</description>
    </item>
    <item>
      <title>Aldous Bridge repairs will take six weeks</title>
      <guid>https://post.example/repairs</guid>
      <pubDate>Wed, 08 May 2024 15:45:00 +0100</pubDate>
      <description><![CDATA[
        <p>Engineers said on Wednesday that the Aldous Bridge can be repaired in six weeks, at a cost of £2 million.
        Steel plates will be bolted over the cracked girder. The footpath will reopen to walkers and cyclists first.</p>
      ]]></description>
    </item>
  </channel>
</rss>
