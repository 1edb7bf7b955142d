openapi: 3.1.0
info:
  title: Wreckon's admin API
  version: "1"
  description: >-
    What a backend or an operator calls on the `--admin` address of a server, or of any node of a
    fleet. docs/backend.md explains it. An argument that is null counts as absent, and one that an
    action does not take is refused. Ignore members of an answer that you do not know.
servers:
  - url: http://127.0.0.1:7790
security:
  - adminKey: []

paths:
  /create:
    post:
      operationId: create
      summary: Create a match. With `once`, a retry gives the same match.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "protocol.schema.json#/definitions/backend_setup"}
      responses:
        "200":
          description: The match is stored.
          content:
            application/json:
              schema:
                type: object
                required: [match]
                properties:
                  match: {type: string}
                  invite: {type: string, description: If it is private.}
        default: {$ref: "#/components/responses/Failure"}

  /start:
    post:
      operationId: start
      summary: Start a match without those who have not come.
      requestBody: {$ref: "#/components/requestBodies/OneMatch"}
      responses:
        "200":
          description: It has started, now or earlier.
          content:
            application/json:
              schema: {type: object, required: [started], properties: {started: {type: string}}}
        default: {$ref: "#/components/responses/Failure"}

  /match:
    post:
      operationId: match
      summary: Read a match, with no fog.
      requestBody: {$ref: "#/components/requestBodies/OneMatch"}
      responses:
        "200":
          description: The match as it stands, or its result if that is all that is kept.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "protocol.schema.json#/definitions/match_standing"
                  - $ref: "protocol.schema.json#/definitions/match_ended"
        default: {$ref: "#/components/responses/Failure"}

  /watch:
    post:
      operationId: watch
      summary: Issue a token that may watch one match, or any, though private or fogged.
      requestBody:
        content:
          application/json:
            schema: {type: object, additionalProperties: false, properties: {match: {type: string}}}
      responses:
        "200": {$ref: "#/components/responses/Token"}
        default: {$ref: "#/components/responses/Failure"}

  /end:
    post:
      operationId: end
      summary: End a match, perhaps with winners, or all of one owner's.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - type: object
                  required: [match]
                  additionalProperties: false
                  properties:
                    match: {type: string}
                    winners: {$ref: "#/components/schemas/CarIds"}
                - type: object
                  required: [owner]
                  additionalProperties: false
                  properties: {owner: {type: string, examples: ["account:ann"]}}
      responses:
        "200":
          description: It has ended.
          content:
            application/json:
              schema:
                type: object
                required: [ended]
                properties:
                  ended: {type: string}
                  matches: {type: integer, description: "How many, for an owner."}
        default: {$ref: "#/components/responses/Failure"}

  /results:
    post:
      operationId: results
      summary: Page through results, oldest first.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                after: {type: string, description: The `next` of the page before.}
                limit: {type: integer, minimum: 1, maximum: 1000, default: 100}
      responses:
        "200":
          description: A page. It is empty when there are no more yet.
          content:
            application/json:
              schema: {$ref: "protocol.schema.json#/definitions/result_page"}
        default: {$ref: "#/components/responses/Failure"}

  /list:
    post:
      operationId: list
      summary: List the open matches, private ones too.
      responses:
        "200":
          description: In order of id.
          content:
            application/json:
              schema:
                type: object
                required: [matches]
                properties:
                  matches: {type: array, items: {$ref: "#/components/schemas/Listed"}}
        default: {$ref: "#/components/responses/Failure"}

  /token:
    post:
      operationId: token
      summary: Issue a token for an account in your own system.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [account]
              additionalProperties: false
              properties:
                account: {$ref: "#/components/schemas/PlayerId"}
                name: {type: string, description: What other players see.}
      responses:
        "200": {$ref: "#/components/responses/Token"}
        default: {$ref: "#/components/responses/Failure"}

  /revoke:
    post:
      operationId: revoke
      summary: Revoke all of a player's tokens, and kick them.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [account]
              additionalProperties: false
              properties: {account: {$ref: "#/components/schemas/PlayerId"}}
      responses:
        "200":
          description: They are revoked.
          content:
            application/json:
              schema: {type: object, required: [revoked], properties: {revoked: {type: string}}}
        default: {$ref: "#/components/responses/Failure"}

  /kick:
    post:
      operationId: kick
      summary: Close a player's connection, and give their seats to the AI for good.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [player]
              additionalProperties: false
              properties: {player: {$ref: "#/components/schemas/PlayerId"}}
      responses:
        "200":
          description: They are out.
          content:
            application/json:
              schema: {type: object, required: [kicked], properties: {kicked: {type: string}}}
        default: {$ref: "#/components/responses/Failure"}

  /backup:
    post:
      operationId: backup
      summary: Have the server write a backup to a new file on its own machine.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [file]
              additionalProperties: false
              properties: {file: {type: string}}
      responses:
        "200":
          description: It is written and synced.
          content:
            application/json:
              schema: {type: object, required: [backup], properties: {backup: {type: string}}}
        default: {$ref: "#/components/responses/Failure"}

  /rebalance:
    post:
      operationId: rebalance
      summary: Even out the matches of a fleet's nodes.
      responses:
        "200":
          description: The nodes that have been asked.
          content:
            application/json:
              schema:
                type: object
                required: [rebalancing]
                properties: {rebalancing: {type: array, items: {type: string}}}
        default: {$ref: "#/components/responses/Failure"}

  /metrics:
    get:
      operationId: metrics
      summary: Metrics for Prometheus.
      security: []
      responses:
        "200": {description: In its text format.}

  /healthz:
    get:
      operationId: health
      summary: Whether the process answers.
      security: []
      responses:
        "200": {description: It does.}

  /readyz:
    get:
      operationId: readiness
      summary: Whether matches can be played.
      security: []
      responses:
        "200": {description: They can.}
        "503": {description: The body says why not.}

webhooks:
  report:
    post:
      operationId: report
      summary: Sent to `--webhook`, signed as Standard Webhooks specifies.
      security: []
      parameters:
        - {name: webhook-id, in: header, required: true, schema: {type: string}}
        - {name: webhook-timestamp, in: header, required: true, schema: {type: integer}}
        - {name: webhook-signature, in: header, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - $ref: "protocol.schema.json#/definitions/match_ended"
                - $ref: "protocol.schema.json#/definitions/match_awaiting"
      responses:
        2XX: {description: "It is taken. After any other answer, it is sent again."}

components:
  securitySchemes:
    adminKey: {type: http, scheme: bearer, description: The server's `--admin-key`.}

  requestBodies:
    OneMatch:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [match]
            additionalProperties: false
            properties: {match: {type: string}}

  responses:
    Token:
      description: What to give in `hello`.
      content:
        application/json:
          schema:
            type: object
            required: [player, token]
            properties: {player: {type: string}, token: {type: string}}
    Failure:
      description: >-
        400 for a wrong argument, 401 or 403 for the key, 404 for an unknown match or player, 409 for
        what can no longer be done, and 503 for what may be asked again.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {type: string}
              code: {type: string, description: "One of the protocol's, or `already_finished`."}

  schemas:
    PlayerId: {type: string, pattern: "^[-A-Za-z0-9_.@:+]{1,64}$"}
    CarIds: {type: array, items: {type: string, pattern: "^[1-9][0-9]*$"}}

    Listed:
      type: object
      required: [match, map, mode, phase, turn, cars, private, creator, owner, players]
      properties:
        match: {type: string}
        map: {type: string}
        mode: {type: string}
        phase: {enum: [waiting, running, finished]}
        turn: {type: integer}
        cars: {type: integer}
        private: {type: boolean}
        creator: {type: string}
        owner: {type: string}
        players: {type: array, items: {type: string}}
        node: {type: string, description: If it is on another node.}
