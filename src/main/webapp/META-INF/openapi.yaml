openapi: 3.0.3
info:
  title: Tidings
  version: "1"
  description: >-
    Sends notifications through named, bounded queues, and administers them. Each operation names
    the lowest role that may use it. The admin token may use all of them.


    Field names match in any letter case and with any separator, so reply_to is replyTo. A null field
    counts as absent, and an unknown or repeated field is refused. A time needs its zone, or is a
    number of seconds since 1970. A body is UTF-8 unless its Content-Type names another charset. In
    your own WAR, send Content-Type application/json, so that no filter reads the body as a form.
    Searches and jobs take their filter in the body, since servers log URLs.


    A body may have 14 MiB, 250,000 JSON values, 40 levels, and 1,000 digits in a number. A name, an
    address or a search term may have 8,192 characters, and a setting's value 65,536. At one time,
    64 bodies of up to 64 KiB are read, and one larger body for each 256 MiB of heap, up to 8. A
    further request waits up to 10 s, and then gets 503.
security:
  - token: []
tags:
  - name: Messages
  - name: Notifiers
  - name: Dead letters
  - name: Failed events
  - name: History
  - name: Notices
  - name: Application
paths:
  /api/notifiers/{name}/messages:
    parameters:
      - $ref: "#/components/parameters/name"
    post:
      tags: [Messages]
      operationId: send
      summary: Queue one message, or all of a batch or none
      description: Needs tidings-admin or the send token.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - $ref: "#/components/schemas/Message"
                - { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Message" } }
      responses:
        "202":
          description: Stored. A batch gets its ids in the same order.
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/Id"
                  - { type: array, items: { $ref: "#/components/schemas/Id" } }
        "429": { $ref: "#/components/responses/Full" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/messages/{id}:
    parameters:
      - $ref: "#/components/parameters/name"
      - $ref: "#/components/parameters/id"
    get:
      tags: [Messages]
      operationId: getMessageStatus
      summary: Ask where a message stands
      description: Needs tidings-viewer or the send token.
      responses:
        "200":
          description: Its state.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Status" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      tags: [Messages]
      operationId: cancel
      summary: Cancel a message that has not been sent
      description: Needs tidings-support.
      responses:
        "204":
          description: It will never be sent. 409 means too late.
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/cancel:
    parameters:
      - $ref: "#/components/parameters/name"
    post:
      tags: [Messages]
      operationId: cancelAbout
      summary: Cancel every unsent message of a matter
      description: Needs tidings-support.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Matter" }
      responses:
        "200":
          description: How many it stopped.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Cancellation" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/receipts:
    parameters:
      - $ref: "#/components/parameters/name"
    post:
      tags: [Messages]
      operationId: report
      summary: Report what became of one message, or of a batch
      description: Needs tidings-admin or the send token.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Reports" }
      responses:
        "204":
          description: Stored.
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers:
    get:
      tags: [Notifiers]
      operationId: listNotifiers
      summary: List the notifiers
      description: Needs tidings-viewer.
      responses:
        "200":
          description: All of them, by name.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Notifier" } }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}:
    parameters:
      - $ref: "#/components/parameters/name"
    get:
      tags: [Notifiers]
      operationId: getNotifier
      summary: Show a notifier's settings, state and advice
      description: Needs tidings-viewer.
      responses:
        "200": { $ref: "#/components/responses/Notifier" }
        default: { $ref: "#/components/responses/Problem" }
    put:
      tags: [Notifiers]
      operationId: addNotifier
      summary: Add a notifier
      description: Needs tidings-admin. Transport is required. Secrets and Store come from the configuration, and are refused here, as is a Url, Proxy or Body with a secret inside.
      requestBody: { $ref: "#/components/requestBodies/Settings" }
      responses:
        "201": { $ref: "#/components/responses/Notifier" }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      tags: [Notifiers]
      operationId: setSettings
      summary: Change live settings, all or none
      description: Needs tidings-admin.
      requestBody: { $ref: "#/components/requestBodies/Settings" }
      responses:
        "200": { $ref: "#/components/responses/Notifier" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      tags: [Notifiers]
      operationId: removeNotifier
      summary: Remove a notifier that was added at run time and holds no messages
      description: Needs tidings-admin.
      responses:
        "204": { description: Removed. }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/reset:
    parameters:
      - $ref: "#/components/parameters/name"
    post:
      tags: [Notifiers]
      operationId: reset
      summary: Drop all live changes
      description: Needs tidings-admin.
      responses:
        "200": { $ref: "#/components/responses/Notifier" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/pause:
    parameters:
      - $ref: "#/components/parameters/name"
    post:
      tags: [Notifiers]
      operationId: pause
      summary: Stop sending on all nodes until resumed, but go on accepting
      description: Needs tidings-admin.
      responses:
        "200": { $ref: "#/components/responses/Notifier" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/resume:
    parameters:
      - $ref: "#/components/parameters/name"
    post:
      tags: [Notifiers]
      operationId: resume
      summary: Send again after a pause
      description: Needs tidings-admin.
      responses:
        "200": { $ref: "#/components/responses/Notifier" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/test:
    parameters:
      - $ref: "#/components/parameters/name"
    post:
      tags: [Notifiers]
      operationId: sendTest
      summary: Queue a short test message
      description: Needs tidings-admin.
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                to: { type: string }
      responses:
        "202": { $ref: "#/components/responses/Queued" }
        "429": { $ref: "#/components/responses/Full" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/trend:
    parameters:
      - $ref: "#/components/parameters/name"
    get:
      tags: [Notifiers]
      operationId: getTrend
      summary: Give the last hour of this node's figures
      description: Needs tidings-viewer.
      responses:
        "200":
          description: The samples, oldest first.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Trend" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/inbox:
    parameters:
      - $ref: "#/components/parameters/name"
    get:
      tags: [Notifiers]
      operationId: readInbox
      summary: Read what an inbox transport has got, or tidings.OnlyTo has held back
      description: Needs tidings-support.
      parameters:
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: The messages, newest first.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Received" } }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/dead-letters:
    parameters:
      - $ref: "#/components/parameters/name"
    get:
      tags: [Dead letters]
      operationId: listDeadLetters
      summary: List dead letters, without their content
      description: Needs tidings-viewer.
      parameters:
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: One page, in the order of the ids.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/DeadLetterPage" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/dead-letters/replay:
    parameters:
      - $ref: "#/components/parameters/name"
    post:
      tags: [Dead letters]
      operationId: replayAll
      summary: Replay as many as the queue has room for, except those in doubt
      description: Needs tidings-support.
      responses:
        "202":
          description: How many were queued again.
          content:
            application/json:
              schema:
                type: object
                required: [replayed, remaining]
                properties:
                  replayed: { type: integer }
                  remaining: { type: integer }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/dead-letters/{id}:
    parameters:
      - $ref: "#/components/parameters/name"
      - $ref: "#/components/parameters/id"
    get:
      tags: [Dead letters]
      operationId: getDeadLetter
      summary: Show a dead letter with its content
      description: Needs tidings-support.
      responses:
        "200":
          description: The dead letter.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/DeadLetter" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      tags: [Dead letters]
      operationId: discard
      summary: Delete a dead letter
      description: Needs tidings-admin.
      responses:
        "204": { description: Deleted. }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/dead-letters/{id}/replay:
    parameters:
      - $ref: "#/components/parameters/name"
      - $ref: "#/components/parameters/id"
    post:
      tags: [Dead letters]
      operationId: replay
      summary: Queue a dead letter again, with its id and a fresh set of attempts
      description: Needs tidings-support.
      responses:
        "202": { $ref: "#/components/responses/Queued" }
        "429": { $ref: "#/components/responses/Full" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/dead-letters/causes:
    parameters:
      - $ref: "#/components/parameters/name"
    get:
      tags: [Dead letters]
      operationId: listCauses
      summary: Count the dead letters by cause
      description: Needs tidings-viewer. It reads every dead letter.
      responses:
        "200":
          description: The 100 commonest causes, commonest first.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/CauseGroup" } }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/dead-letters/job:
    parameters:
      - $ref: "#/components/parameters/name"
    get:
      tags: [Dead letters]
      operationId: getJob
      summary: Show the running job, or else the last one
      description: Needs tidings-viewer.
      responses:
        "200":
          description: The job, if there was any.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/LastJob" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      tags: [Dead letters]
      operationId: stopJob
      summary: Stop the running job
      description: Needs tidings-support.
      responses:
        "200":
          description: The stopped job.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Job" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/dead-letters/job/replay:
    parameters:
      - $ref: "#/components/parameters/name"
    post:
      tags: [Dead letters]
      operationId: startReplay
      summary: Replay in the background, as room frees
      description: Needs tidings-support. 409 means that a job is running.
      requestBody:
        required: false
        content:
          application/json:
            schema: { $ref: "#/components/schemas/DeadLetterFilter" }
      responses:
        "202":
          description: The job.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Job" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/dead-letters/job/discard:
    parameters:
      - $ref: "#/components/parameters/name"
    post:
      tags: [Dead letters]
      operationId: startDiscard
      summary: Delete in the background
      description: Needs tidings-admin. The empty object means all.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/DeadLetterFilter" }
      responses:
        "202":
          description: The job.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Job" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/failed-events:
    parameters:
      - $ref: "#/components/parameters/name"
    get:
      tags: [Failed events]
      operationId: listFailedEvents
      summary: List the events that observers have thrown on
      description: Needs tidings-viewer.
      parameters:
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: The events, oldest first.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/FailedEvent" } }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/failed-events/replay:
    parameters:
      - $ref: "#/components/parameters/name"
    post:
      tags: [Failed events]
      operationId: replayFailedEvents
      summary: Offer all of them to their observers again
      description: Needs tidings-support.
      responses:
        "202":
          description: How many are due again.
          content:
            application/json:
              schema: { type: object, required: [replayed], properties: { replayed: { type: integer } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/notifiers/{name}/failed-events/{id}:
    parameters:
      - $ref: "#/components/parameters/name"
      - $ref: "#/components/parameters/id"
    delete:
      tags: [Failed events]
      operationId: discardFailedEvent
      summary: Delete a failed event
      description: Needs tidings-admin.
      responses:
        "204":
          description: Deleted.
        default: { $ref: "#/components/responses/Problem" }
  /api/history/search:
    post:
      tags: [History]
      operationId: searchHistory
      summary: Find messages, waiting ones included
      description: Needs tidings-viewer.
      requestBody:
        required: false
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Search" }
      responses:
        "200":
          description: One page, newest first.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/HistoryPage" }
        default: { $ref: "#/components/responses/Problem" }
  /api/history/forget:
    post:
      tags: [History]
      operationId: forget
      summary: Erase someone's messages, dead letters and entries
      description: Needs tidings-admin.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Who" }
      responses:
        "200":
          description: What is gone.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Erased" }
        default: { $ref: "#/components/responses/Problem" }
  /api/history/forget/preview:
    post:
      tags: [History]
      operationId: previewForget
      summary: Count what forget would erase, and erase nothing
      description: Needs tidings-admin.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Who" }
      responses:
        "200":
          description: What would go.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Erased" }
        default: { $ref: "#/components/responses/Problem" }
  /api/history/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      tags: [History]
      operationId: getEntry
      summary: Show what has become of one message
      description: Needs tidings-viewer.
      responses:
        "200":
          description: Its entry.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Entry" }
        default: { $ref: "#/components/responses/Problem" }
  /api/history/{id}/content:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      tags: [History]
      operationId: getContent
      summary: Show what a message said, while KeepContent keeps it
      description: Needs tidings-support. Each view is written to the audit log.
      responses:
        "200":
          description: The message as it was sent.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Message" }
        default: { $ref: "#/components/responses/Problem" }
  /api/history/{id}/resend:
    parameters:
      - $ref: "#/components/parameters/id"
    post:
      tags: [History]
      operationId: resend
      summary: Send a kept message again, as a new one
      description: Needs tidings-support.
      responses:
        "202":
          description: It is queued.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Resent" }
        "429": { $ref: "#/components/responses/Full" }
        default: { $ref: "#/components/responses/Problem" }
  /api/history/resend:
    post:
      tags: [History]
      operationId: resendAll
      summary: Send every kept message that fits a search again
      description: Needs tidings-support. The search needs to, person, about, noticeId or since.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Search" }
      responses:
        "202":
          description: How many are queued.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Resent" }
        "429": { $ref: "#/components/responses/Full" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notices:
    get:
      tags: [Notices]
      operationId: listNotices
      summary: List the notices with their routes
      description: Needs tidings-viewer.
      responses:
        "200":
          description: All of them, by name.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Notice" } }
        default: { $ref: "#/components/responses/Problem" }
  /api/notices/{name}:
    parameters:
      - $ref: "#/components/parameters/name"
    post:
      tags: [Notices]
      operationId: tell
      summary: Tell people of a notice, all or none
      description: Needs tidings-admin or the send token.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Telling" }
      responses:
        "202":
          description: Stored.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Told" }
        "429": { $ref: "#/components/responses/Full" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      tags: [Notices]
      operationId: getNotice
      summary: Show a notice's settings
      description: Needs tidings-viewer.
      responses:
        "200":
          description: The notice.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Notice" }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      tags: [Notices]
      operationId: setNotice
      summary: Change a notice's settings, all or none
      description: Needs tidings-admin. An empty string unsets a setting.
      requestBody: { $ref: "#/components/requestBodies/Settings" }
      responses:
        "200":
          description: The notice as it now is.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Notice" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notices/{name}/reset:
    parameters:
      - $ref: "#/components/parameters/name"
    post:
      tags: [Notices]
      operationId: resetNotice
      summary: Go back to the configured settings
      description: Needs tidings-admin.
      responses:
        "200":
          description: The notice as it now is.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Notice" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notices/{name}/preview:
    parameters:
      - $ref: "#/components/parameters/name"
    post:
      tags: [Notices]
      operationId: previewNotice
      summary: Show what a person would get, and send nothing
      description: Needs tidings-support. It takes one person, and its messages may have 10 MiB together.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Telling" }
      responses:
        "200":
          description: The steps.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Preview" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notices/{name}/{id}:
    parameters:
      - $ref: "#/components/parameters/name"
      - $ref: "#/components/parameters/id"
    delete:
      tags: [Notices]
      operationId: cancelNotice
      summary: Cancel a notice's unsent messages
      description: Needs tidings-support or the send token.
      responses:
        "200":
          description: How many it stopped.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Cancellation" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notices/{name}/{id}/cancel:
    parameters:
      - $ref: "#/components/parameters/name"
      - $ref: "#/components/parameters/id"
    post:
      tags: [Notices]
      operationId: cancelNoticeForPerson
      summary: Cancel one person's waiting messages of a notice
      description: Needs tidings-support.
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [person], properties: { person: { type: string } } }
      responses:
        "200":
          description: How many it stopped.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Cancellation" }
        default: { $ref: "#/components/responses/Problem" }
  /api/notice-cancellations:
    post:
      tags: [Notices]
      operationId: cancelNoticesAbout
      summary: Cancel every notice about a matter
      description: Needs tidings-support or the send token.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Matter" }
      responses:
        "200":
          description: How many messages it stopped.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Cancellation" }
        default: { $ref: "#/components/responses/Problem" }
  /api/unsubscribe-tokens:
    post:
      tags: [Notices]
      operationId: verifyToken
      summary: Verify the token of an unsubscribe link
      description: Needs tidings-admin or the send token.
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [token], properties: { token: { type: string } } }
      responses:
        "200":
          description: What it stands for. 404 means that it is not valid.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Subscription" }
        default: { $ref: "#/components/responses/Problem" }
  /api/session:
    get:
      tags: [Application]
      operationId: getSession
      summary: Say who the caller is
      description: Needs tidings-viewer or the send token.
      responses:
        "200":
          description: The caller.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Session" }
        default: { $ref: "#/components/responses/Problem" }
  /api/audit:
    get:
      tags: [Application]
      operationId: listAudit
      summary: Read the audit log
      description: Needs tidings-admin.
      parameters:
        - { name: filter, in: query, description: "Words that a record must all hold. A page may then be short, and still have a next.", schema: { type: string } }
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: One page, newest first.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/AuditPage" }
        default: { $ref: "#/components/responses/Problem" }
  /api/encryption:
    get:
      tags: [Application]
      operationId: getEncryption
      summary: Say which keys each durable store needs
      description: Needs tidings-viewer.
      responses:
        "200":
          description: The stores, by name.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Encryption" } }
        default: { $ref: "#/components/responses/Problem" }
  /api/environment:
    get:
      tags: [Application]
      operationId: getEnvironment
      summary: Say which environment this is, and which stores belong to another
      description: Needs tidings-viewer.
      responses:
        "200":
          description: The environment.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Environment" }
        default: { $ref: "#/components/responses/Problem" }
  /api/environment/adopt:
    post:
      tags: [Application]
      operationId: adoptEnvironment
      summary: Take over the stores of another environment, and send what they hold
      description: Needs tidings-admin.
      responses:
        "200":
          description: The environment as it now is.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Environment" }
        default: { $ref: "#/components/responses/Problem" }
components:
  securitySchemes:
    token: { type: http, scheme: bearer }
  parameters:
    name: { name: name, in: path, required: true, description: The notifier's or notice's name., schema: { type: string } }
    id: { name: id, in: path, required: true, description: The message's or notice's id., schema: { type: string } }
    after: { name: after, in: query, description: The last page's next., schema: { type: string } }
    limit: { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 50 } }
  requestBodies:
    Settings:
      required: true
      content:
        application/json:
          schema:
            type: object
            description: Settings by name. A value is a string, a number, a boolean or a list of these.
            additionalProperties: true
          example: { ThreadCount: 4, MessageWindow: 10 }
  responses:
    Notifier:
      description: The notifier as it now is.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Notifier" }
    Queued:
      description: The message is in the queue.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Id" }
    Full:
      description: The queue has no room, or a limit is reached. Nothing was accepted.
      headers:
        Retry-After: { description: Seconds to wait., schema: { type: integer } }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
    Problem:
      description: >-
        400 wrong input; 401 no valid token or login; 403 not with this token or role; 404 no such
        name or id; 409 does not fit the notifier's state; 413 over a size limit; 415 not JSON; 503 the
        store is down or the service is busy.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
  schemas:
    Message:
      type: object
      description: What to send. The notifier's transport decides which parts are needed.
      properties:
        to: { $ref: "#/components/schemas/Addresses" }
        cc: { $ref: "#/components/schemas/Addresses" }
        bcc: { $ref: "#/components/schemas/Addresses" }
        replyTo: { type: string }
        subject: { type: string }
        text: { type: string }
        html: { type: string }
        data: { type: object, additionalProperties: true, description: "Fills the template. With none, it goes to the receiver." }
        payload: { type: object, additionalProperties: true, description: "For the receiver: push data, or a webhook's JSON." }
        headers: { type: object, additionalProperties: { type: string } }
        attachments: { type: array, maxItems: 100, items: { $ref: "#/components/schemas/Attachment" } }
        template: { type: string }
        locale: { type: string, example: pt-BR }
        key: { type: string, maxLength: 512, description: A repeat within 24 hours gets the first id and sends nothing. }
        expiresIn:
          description: Seconds, or a time such as 5m, 1h30m or PT5M. No attempt starts later.
          oneOf: [{ type: number }, { type: string }]
        notBefore:
          description: A date and time with a zone, an HTTP date, or seconds or milliseconds since 1970. No attempt starts earlier.
          oneOf: [{ type: string }, { type: number }]
        priority: { type: string, enum: [urgent, normal, bulk], default: normal }
        person: { type: string, description: "The application's id of whom it concerns." }
        about: { type: string, description: The matter that it belongs to. }
        replaces: { type: boolean, description: Cancels the earlier unsent messages of its matter. }
        inOrder: { type: boolean, description: Waits until those have ended. }
    Addresses:
      oneOf: [{ type: string }, { type: array, items: { type: string } }]
    Attachment:
      type: object
      required: [name]
      properties:
        name: { type: string }
        contentType: { type: string, default: application/octet-stream }
        content: { type: string, format: byte, writeOnly: true, description: Required when sending. }
        size: { type: integer, readOnly: true }
    Id:
      type: object
      required: [id]
      properties:
        id: { type: string }
    State: { type: string, enum: [queued, sending, retrying, awaiting-receipt, delivered, expired, dead, cancelled, skipped] }
    Arrival: { type: string, enum: [arrived, failed, complained, unknown] }
    Status:
      type: object
      required: [state, attempts]
      properties:
        state: { $ref: "#/components/schemas/State" }
        attempts: { type: integer, description: The attempts that have ended. }
    Notifier:
      type: object
      required: [name, transport, state, settings, queueSize, totals, advice]
      properties:
        name: { type: string }
        transport: { type: string }
        store: { type: string }
        added: { type: boolean, description: Whether it was added at run time. }
        state: { type: string, enum: [broken, paused-and-refusing, refusing, paused, failing, attention, unknown, healthy] }
        stateReason: { type: string, description: Why. Empty while it is healthy. }
        failingSince: { type: string, format: date-time, nullable: true, description: The first failure since its last delivery. }
        chosenThreadCount: { type: integer, description: ThreadCount without what AutoTune has added. }
        inherited: { type: integer, format: int64, description: "The messages that this node has found at its start, replayed or taken as a fallback." }
        settings: { $ref: "#/components/schemas/LiveSettings" }
        configured: { $ref: "#/components/schemas/LiveSettings" }
        fixedSettings: { type: object, additionalProperties: { type: string }, description: Secrets are masked. }
        paused: { type: boolean }
        overflowing: { type: boolean }
        fault: { type: string, nullable: true, description: Why the store or the handlers are broken. }
        credentialProblem: { type: string, nullable: true, description: Why a changed secret is not in use. }
        queueSize: { type: integer }
        busyHandlers: { type: integer }
        oldestMillis: { type: integer, format: int64, description: How long the longest-due message has been due. }
        receiverMillis: { type: number, description: The receiver's recent time for one message. }
        arrivalMillis: { type: number, description: The recent time from the hand-over to the receipt of arrival. }
        failingEndpoints: { type: array, items: { $ref: "#/components/schemas/FailingEndpoint" } }
        priorities: { $ref: "#/components/schemas/Priorities" }
        deadLetters: { type: integer }
        maxDeadLetters: { type: integer }
        totals: { $ref: "#/components/schemas/Totals" }
        advice: { $ref: "#/components/schemas/Advice" }
    FailingEndpoint:
      type: object
      required: [name, since, cause, backlog]
      properties:
        name: { type: string }
        since: { type: string, format: date-time }
        cause: { type: string }
        backlog: { type: integer, format: int64 }
    LiveSettings:
      type: object
      properties:
        MaxQueueSize: { type: integer }
        TimerInterval: { type: integer, format: int64, description: Milliseconds. }
        MessageWindow: { type: integer }
        ThreadCount: { type: integer }
        DelayedSend: { type: string }
        RateLimit: { type: string }
        RecipientLimit: { type: string }
        DailyLimit: { type: string }
        AutoTune: { type: boolean }
    Totals:
      type: object
      description: What the notifier has done on this node since it started.
      properties:
        accepted: { type: integer, format: int64 }
        rejected: { type: integer, format: int64, description: Refused for lack of room. }
        delivered: { type: integer, format: int64 }
        retried: { type: integer, format: int64 }
        expired: { type: integer, format: int64 }
        cancelled: { type: integer, format: int64 }
        dead: { type: integer, format: int64 }
        deadRemoved: { type: integer, format: int64 }
        movedOut: { type: integer, format: int64, description: Moved to the Fallback. }
        limited: { type: integer, format: int64, description: Refused by RecipientLimit or DailyLimit. }
        arrived: { type: integer, format: int64 }
        notArrived: { type: integer, format: int64 }
        unconfirmed: { type: integer, format: int64, description: Had no receipt within AwaitReceipt. }
    Advice:
      type: object
      required: [cause, text, settings]
      properties:
        cause: { type: string, description: "The diagnosis in a word, healthy if all is well." }
        text: { type: string }
        settings: { type: object, additionalProperties: { type: integer }, description: Fit for PATCH unless empty. }
    DeadLetter:
      type: object
      required: [id, diedAt, attempts, cause, inDoubt]
      properties:
        id: { type: string }
        diedAt: { type: string, format: date-time }
        attempts: { type: integer }
        cause: { type: string }
        inDoubt: { type: boolean, description: It is unknown whether the sender's transaction committed. }
        to: { type: array, items: { type: string } }
        person: { type: string, nullable: true }
        about: { type: string, nullable: true }
        message: { $ref: "#/components/schemas/Message" }
    DeadLetterPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/DeadLetter" } }
        next: { type: string, nullable: true, description: Null on the last page. }
    Received:
      type: object
      required: [id, at, message]
      properties:
        id: { type: string }
        at: { type: string, format: date-time }
        message: { $ref: "#/components/schemas/Message" }
    Priorities:
      type: object
      required: [urgent, normal, bulk]
      properties:
        urgent: { $ref: "#/components/schemas/Waiting" }
        normal: { $ref: "#/components/schemas/Waiting" }
        bulk: { $ref: "#/components/schemas/Waiting" }
    Waiting:
      type: object
      required: [queueSize, oldestMillis]
      properties:
        queueSize: { type: integer }
        oldestMillis: { type: integer, format: int64 }
    Trend:
      type: object
      description: Times are milliseconds since 1970.
      required: [now, stepMillis, samples]
      properties:
        now: { type: integer, format: int64 }
        stepMillis: { type: integer }
        samples: { type: array, items: { $ref: "#/components/schemas/Sample" } }
    Sample:
      type: object
      required: [at, queueSize, maxQueueSize, oldestMillis, receiverMillis, deadLetters, totals]
      properties:
        at: { type: integer, format: int64 }
        queueSize: { type: integer }
        maxQueueSize: { type: integer }
        oldestMillis: { type: integer, format: int64 }
        receiverMillis: { type: number }
        deadLetters: { type: integer }
        totals: { $ref: "#/components/schemas/Totals" }
    Matter:
      type: object
      required: [about]
      properties:
        about: { type: string }
    Cancellation:
      type: object
      required: [cancelled, tooLate]
      properties:
        cancelled: { type: integer }
        tooLate: { type: integer }
    CauseGroup:
      type: object
      required: [cause, count, first, last]
      properties:
        cause: { type: string }
        count: { type: integer }
        first: { type: string, format: date-time }
        last: { type: string, format: date-time }
    DeadLetterFilter:
      type: object
      description: A part of the cause, a period of death, an address and a person. With no field it picks all. It never picks those in doubt.
      properties:
        cause: { type: string }
        exact: { type: boolean, default: false, description: "Whether cause is the whole cause, letter for letter." }
        since: { type: string, format: date-time }
        until: { type: string, format: date-time }
        to: { type: string }
        person: { type: string }
    LastJob:
      type: object
      required: [job]
      properties:
        job: { type: object, nullable: true, oneOf: [{ $ref: "#/components/schemas/Job" }] }
    Job:
      type: object
      required: [action, cause, exact, since, until, to, person, state, startedAt, total, examined, done]
      properties:
        action: { type: string, enum: [replay, discard] }
        cause: { type: string, nullable: true }
        exact: { type: boolean }
        since: { type: string, format: date-time, nullable: true }
        until: { type: string, format: date-time, nullable: true }
        to: { type: string, nullable: true, description: Masked. }
        person: { type: string, nullable: true, description: Masked. }
        state: { type: string, enum: [running, finished, stopped] }
        startedAt: { type: string, format: date-time }
        total: { type: integer, format: int64, description: The dead letters when it started. }
        examined: { type: integer, format: int64, description: How many it has checked against its filter. }
        done: { type: integer, format: int64, description: How many of those it has replayed or discarded. }
    Search:
      type: object
      description: Every field must fit. The field any fits an address, a person, a matter or an id.
      properties:
        to: { type: string }
        person: { type: string }
        about: { type: string }
        noticeId: { type: string }
        any: { type: string }
        notifier: { type: string }
        state: { $ref: "#/components/schemas/State" }
        arrival: { $ref: "#/components/schemas/Arrival" }
        since: { type: string, format: date-time }
        until: { type: string, format: date-time }
        after: { type: string, description: The last page's next. }
        limit: { type: integer, description: "1 to 1000, and 100 by default." }
    HistoryPage:
      type: object
      description: A page may be short, or empty, and still have a next.
      required: [items, next, unavailable]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Entry" } }
        next: { type: string, nullable: true }
        unavailable: { type: array, items: { type: string }, description: The stores that could not be asked. }
    Entry:
      type: object
      description: It has no content, and its recipients are masked.
      required: [id, notifier, to, person, about, template, state, acceptedAt, endedAt, attempts, moves, providerId, receipts, cause, notice, noticeId, reason, arrival, keptUntil, resendOf, waitsFor, waitsUntil, actions]
      properties:
        id: { type: string }
        notifier: { type: string }
        to: { type: array, items: { type: string } }
        person: { type: string, nullable: true }
        about: { type: string, nullable: true }
        template: { type: string, nullable: true }
        state: { $ref: "#/components/schemas/State" }
        acceptedAt: { type: string, format: date-time }
        endedAt: { type: string, format: date-time, nullable: true }
        attempts: { type: array, items: { $ref: "#/components/schemas/Attempt" } }
        moves: { type: array, items: { $ref: "#/components/schemas/Move" } }
        providerId: { type: string, nullable: true }
        receipts: { type: array, items: { $ref: "#/components/schemas/Receipt" } }
        cause: { type: string, nullable: true }
        notice: { type: string, nullable: true }
        noticeId: { type: string, nullable: true }
        reason: { type: string, nullable: true, description: "Why it sent nothing: muted, no-address, bad-address, not-needed, limited or not-allowed. Or no-receipt, if none came in time." }
        arrival: { type: string, nullable: true, description: "What the receipts add up to: arrived, failed, complained or unknown." }
        keptUntil: { type: string, format: date-time, nullable: true, description: Until when its content is kept. }
        resendOf: { type: string, nullable: true, description: The id of the message that it repeats. }
        waitsFor:
          type: string
          nullable: true
          description: "Why it waits: queue, retry, quiet-hours, schedule, earlier-step, turn, receipt, transaction, receiver, pause, limit or fault."
        waitsUntil: { type: string, format: date-time, nullable: true, description: "When that ends at the latest, if that is known." }
        actions: { type: array, items: { $ref: "#/components/schemas/Action" } }
        deadLetter:
          type: boolean
          description: Only for a dead entry that is read by its id. Whether its dead letter is still there, since the state stays dead after a discard.
    Attempt:
      type: object
      description: One that delivered has no cause.
      required: [at, notifier, cause]
      properties:
        at: { type: string, format: date-time }
        notifier: { type: string }
        cause: { type: string, nullable: true }
    Action:
      type: object
      description: A replay or a discard of its dead letter.
      required: [at, action, by, diedAt]
      properties:
        at: { type: string, format: date-time }
        action: { type: string, enum: [replay, discard] }
        by: { type: string }
        diedAt: { type: string, format: date-time }
    Move:
      type: object
      required: [at, from, to]
      properties:
        at: { type: string, format: date-time }
        from: { type: string }
        to: { type: string }
    Receipt:
      type: object
      required: [at, delivered, arrival, to, status, part, parts]
      properties:
        at: { type: string, format: date-time }
        delivered: { type: boolean }
        arrival: { $ref: "#/components/schemas/Arrival" }
        to: { type: string, nullable: true, description: Masked. }
        status: { type: string }
        part: { type: integer }
        parts: { type: integer }
    Reports:
      oneOf: [{ $ref: "#/components/schemas/Report" }, { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Report" } }]
    Report:
      type: object
      description: It names its message by id or by providerId.
      required: [arrival]
      properties:
        id: { type: string }
        providerId: { type: string }
        arrival: { $ref: "#/components/schemas/Arrival" }
        status: { type: string, description: The provider's own word. }
        recipient: { type: string, description: Which of several recipients it is about. }
        gone: { type: boolean, description: The address no longer exists. }
    Resent:
      type: object
      required: [messages, withoutContent]
      properties:
        messages: { type: integer }
        withoutContent: { type: integer, description: Those that fit but whose content is not kept. }
    FailedEvent:
      type: object
      required: [id, at, kind, messageId, observers, failures]
      properties:
        id: { type: string }
        at: { type: string, format: date-time }
        kind: { type: string }
        messageId: { type: string, nullable: true }
        observers: { type: array, items: { type: string }, description: Those that have not taken it. }
        failures: { type: integer }
    Who:
      type: object
      description: One of the two.
      properties:
        person: { type: string }
        to: { type: string }
    Erased:
      type: object
      required: [messages, deadLetters, entries, edited]
      properties:
        messages: { type: integer }
        deadLetters: { type: integer }
        entries: { type: integer }
        edited: { type: integer, description: Messages to several people that have lost the address. }
    Notice:
      type: object
      required: [name, settings, configured]
      properties:
        name: { type: string }
        settings: { type: object, additionalProperties: { type: string } }
        configured: { type: object, additionalProperties: { type: string } }
    Telling:
      type: object
      required: [person]
      properties:
        person: { $ref: "#/components/schemas/People" }
        data: { type: object, additionalProperties: true }
        key: { type: string }
        about: { type: string }
        replaces: { type: boolean, description: Cancels the earlier notices of this name and about. }
        payload: { type: object, additionalProperties: true }
        attachments: { type: array, items: { $ref: "#/components/schemas/Attachment" } }
    People:
      oneOf: [{ $ref: "#/components/schemas/Person" }, { type: array, items: { $ref: "#/components/schemas/Person" } }]
    Person:
      type: object
      description: Under each notifier's name, addresses has one address or a list.
      required: [id]
      properties:
        id: { type: string }
        addresses: { type: object, additionalProperties: true }
        locale: { type: string }
        zone: { type: string }
        quiet: { $ref: "#/components/schemas/QuietHours" }
        muted: { type: array, items: { type: string } }
    QuietHours:
      type: object
      description: Times of day, such as 22:00.
      required: [from, until]
      properties:
        from: { type: string }
        until: { type: string }
    Told:
      type: object
      description: If some people get nothing, unreached has their ids.
      required: [id]
      properties:
        id: { type: string }
        unreached: { type: array, items: { type: string } }
    Preview:
      type: object
      required: [steps]
      properties:
        steps: { type: array, items: { $ref: "#/components/schemas/Step" } }
    Step:
      type: object
      required: [person, notifier, to, at, onlyIfUndelivered, skipped, message]
      properties:
        person: { type: string }
        notifier: { type: string }
        to: { type: string, nullable: true }
        at: { type: string, format: date-time }
        localTime: { type: string, description: "The same time in the person's zone, with its name." }
        onlyIfUndelivered: { type: array, items: { type: string } }
        skipped: { type: string, nullable: true }
        message: { type: object, nullable: true, oneOf: [{ $ref: "#/components/schemas/Message" }] }
    Subscription:
      type: object
      required: [person, notice, notifier]
      properties:
        person: { type: string }
        notice: { type: string }
        notifier: { type: string }
    Environment:
      type: object
      required: [name, foreign, onlyTo]
      properties:
        name: { type: string, nullable: true }
        foreign: { type: array, items: { type: string }, description: The other environments that its stores belong to. }
        onlyTo: { type: boolean, description: Whether tidings.OnlyTo is set. }
    Session:
      type: object
      required: [user, role, login, app]
      properties:
        user: { type: string }
        role: { type: string, enum: [sender, viewer, support, admin] }
        login: { type: string, enum: [token, server] }
        app: { type: string }
    AuditPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/AuditRecord" } }
        next: { type: string, nullable: true }
    AuditRecord:
      type: object
      required: [id, at, actor, action, notifier, subject]
      properties:
        id: { type: string }
        at: { type: string, format: date-time }
        actor: { type: string }
        action: { type: string }
        notifier: { type: string, nullable: true }
        subject: { type: string, nullable: true }
    Encryption:
      type: object
      required: [store, keys, plainRows, rewriting, rewritePercent, migrationPercent, fault]
      properties:
        store: { type: string }
        keys: { type: array, items: { $ref: "#/components/schemas/Key" } }
        plainRows: { type: boolean }
        rewriting: { type: boolean }
        rewritePercent: { type: integer, nullable: true, description: How far this node is with re-encrypting. Null when all is done. }
        migrationPercent: { type: integer, nullable: true, description: The same for moving the history of an older format. }
        fault: { type: string, nullable: true }
    Key:
      type: object
      required: [fingerprint, state]
      properties:
        fingerprint: { type: string }
        state: { type: string, enum: [encrypts, needed, unused, missing], description: "Whether this node writes with it, rows still need it, it can be removed, or this node lacks it." }
    Problem:
      type: object
      description: An RFC 9457 problem document.
      required: [type, title, status, detail]
      properties:
        type: { type: string }
        title: { type: string }
        status: { type: integer }
        detail: { type: string }
        login: { type: string, enum: [token, server], description: The kind of login that a 401 or 403 asks for. }
