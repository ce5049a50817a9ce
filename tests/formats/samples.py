"""A small document in each JSON format."""

NOON = "2024-03-13T12:00:00Z"

NINJS = {
    "uri": "urn:wire:1",
    "type": "text",
    "version": "3",
    "firstCreated": NOON,
    "versionCreated": "2024-03-13T15:00:00Z",
    "embargoedUntil": "2024-03-14T00:00:00Z",
    "pubStatus": "usable",
    "genres": [{"uri": "http://cv.iptc.org/newscodes/genre/Opinion"}],
    "headlines": [{"role": "sub", "value": "At last"}, {"role": "main", "value": "Dam opens"}],
    "bodies": [
        {"contentType": "text/plain", "value": "Gates rose. Water fell."},
        {"contentType": "text/html", "value": "<p>Gates rose.</p><p>Water fell.</p>"},
    ],
}
JSON_FEED = {
    "version": "https://jsonfeed.org/version/1.1",
    "title": "Harbour Post",
    "home_page_url": "https://post.example/",
    "items": [
        {"id": 417, "url": "/dam", "content_text": "1 <b> 2.", "date_published": NOON, "tags": ["Sponsored"]},
        {"id": "", "title": "Blank", "date_published": NOON},
        {"id": "3", "title": "Undated"},
    ],
}
GUARDIAN = {
    "response": {
        "results": [
            {
                "id": "world/dam",
                "type": "article",
                "webTitle": "Dam opens | Ann Lee",
                "webUrl": "https://paper.example/world/dam",
                "webPublicationDate": "2024-03-15T08:00:00Z",
                "tags": [{"id": "tone/comment"}],
                "fields": {"headline": "Dam opens", "body": "<p>Gates rose.</p>", "firstPublicationDate": NOON},
            },
            {"id": "world/film", "type": "video", "webTitle": "Film", "webPublicationDate": NOON},
            {"id": "world/old", "webTitle": "Old", "webPublicationDate": NOON, "isExpired": "true"},
        ]
    }
}
NYT = {
    "response": {
        "docs": [
            {
                "_id": "5a",
                "web_url": "https://times.example/dam.html",
                "pub_date": "2024-03-13T12:00:00+0000",
                "headline": {"main": "Dam Opens"},
                "snippet": "The gates were opened. Water fell on the...",
                "type_of_material": "Op-Ed",
            },
            {"_id": "5b", "web_url": "https://times.example/v", "pub_date": NOON, "document_type": "multimedia"},
        ]
    }
}
DISCUSSION = {
    "discussion": {
        "webUrl": "https://paper.example/world/dam",
        "comments": [
            {
                "id": 1,
                "body": "<p>Good.</p>",
                "isoDateTime": NOON,
                "status": "visible",
                "numRecommends": 8,
                "isHighlighted": True,
                "userProfile": {"userId": "u1", "displayName": "Ann"},
                "responses": [
                    {
                        "id": 2,
                        "body": "Gone",
                        "isoDateTime": NOON,
                        "status": "blocked",
                        "responseTo": {"commentId": "1"},
                    }
                ],
            }
        ],
    }
}
COMMUNITY = {
    "results": {
        "comments": [
            {
                "commentID": 1,
                "commentBody": "Good.",
                "createDate": "1710331200",
                "status": "approved",
                "recommendationCount": 8,
                "editorsSelection": 1,
                "userDisplayName": "Ann",
                "asset": {"assetURL": "https://paper.example/world/dam"},
                "replies": [{"commentID": 2, "commentBody": "Gone", "createDate": "1710331200", "status": "rejected"}],
            }
        ]
    }
}
_CORAL_REPLY = {"id": "2", "body": "Gone", "createdAt": NOON, "status": "REJECTED", "tags": [{"code": "STAFF"}]}
_CORAL_COMMENT = {
    "id": "1",
    "body": "<div>Good.</div>",
    "createdAt": NOON,
    "status": "NONE",
    "author": {"id": "u1", "username": "Ann", "email": "ann@mail.example"},
    "tags": [{"code": "FEATURED"}],
    "actionCounts": {"reaction": {"total": 8}},
    "replies": {"edges": [{"node": _CORAL_REPLY}]},
}
CORAL = {
    "data": {
        "story": {
            "url": "https://paper.example/world/dam",
            "comments": {"edges": [{"node": _CORAL_COMMENT}]},
            "featuredComments": {"nodes": [_CORAL_COMMENT]},
        }
    }
}
_TALK_COMMENT = {
    "id": "1",
    "body": "Good.",
    "created_at": NOON,
    "status": "ACCEPTED",
    "user": {"id": "u1", "username": "Ann"},
    "tags": [{"tag": {"name": "FEATURED"}}],
    "action_summaries": [
        {"__typename": "LikeActionSummary", "count": 8},
        {"__typename": "FlagActionSummary", "count": 2},
    ],
    "replies": {"nodes": [{"id": "2", "body": "Gone", "created_at": NOON, "status": "REJECTED"}]},
}
TALK = {"data": {"asset": {"url": "https://paper.example/world/dam", "comments": {"nodes": [_TALK_COMMENT]}}}}
