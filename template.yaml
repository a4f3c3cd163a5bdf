AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Rollbook, dice that a gaming group need not take on trust

Parameters:
  AllowedOrigins:
    Description: The web origins that may call, as https://vtt.example.com, with commas; or *.
    Type: String
    Default: "*"
    AllowedPattern: '\*|https?://[a-z0-9.:-]+(,https?://[a-z0-9.:-]+)*'
    ConstraintDescription: must be * or origins in lower case, with no spaces, paths or final slashes
  FrameOrigins:
    Description: The web origins that may frame the Owlbear Rodeo panel, besides Owlbear's, with commas.
    Type: String
    Default: ""
    AllowedPattern: '(https?://[a-z0-9.:-]+(,https?://[a-z0-9.:-]+)*)?'
    ConstraintDescription: must be origins in lower case, with no spaces, paths or final slashes
  PublicUrl:
    Description: The address that people use, if it is behind a CDN or under a custom domain's path.
    Type: String
    Default: ""
    AllowedPattern: '(https://[a-z0-9.:-]+(/[A-Za-z0-9._~/-]*)?)?'
    ConstraintDescription: must be like https://example.com/dice, with its host in lower case
  RequestsPerSecond:
    Description: The steady rate on each route past which the gateway answers 429.
    Type: Number
    Default: 100
    MinValue: 1
  RequestBurst:
    Description: How many requests may come at once, on top of that rate.
    Type: Number
    Default: 200
    MinValue: 1
  OddsConcurrency:
    Description: The most odds requests to work on at once, or 0 for no cap.
    Type: Number
    Default: 0
    MinValue: 0
  LogRetentionDays:
    Description: How long CloudWatch keeps the functions' logs and the access log.
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1827, 3653]
  AlarmEmail:
    Description: An address to send alarms to, if any. It has to confirm its subscription.
    Type: String
    Default: ""
  TableName:
    Description: Leave empty, except to restore. A new name makes an empty table and keeps the old.
    Type: String
    Default: ""
    AllowedPattern: "([A-Za-z0-9_.-]{3,255})?"

Conditions:
  OddsAreCapped: !Not [!Equals [!Ref OddsConcurrency, 0]]
  TableIsNamed: !Not [!Equals [!Ref TableName, ""]]

Globals:
  Function:
    CodeUri: functions/
    Runtime: python3.13
    Architectures: [arm64]
    MemorySize: 1024 # For the CPU that comes with it. A function uses less than 128 MB.
    Timeout: 29
    Environment:
      Variables:
        POWERTOOLS_SERVICE_NAME: !Ref AWS::StackName # Keeps each stack's metrics apart.
        ROLLBOOK_ALLOWED_ORIGINS: !Ref AllowedOrigins
        ROLLBOOK_TABLE: !Ref Table
        ROLLBOOK_ADMIN_TOKEN_ID: !Ref AdminToken

Resources:
  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      TableName: !If [TableIsNamed, !Ref TableName, !Ref AWS::NoValue]
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      PointInTimeRecoverySpecification:
        PointInTimeRecoveryEnabled: true
      StreamSpecification:
        StreamViewType: KEYS_ONLY # So that no hidden roll is in the stream.

  # Never edit a GenerateSecretString: CloudFormation would replace the secret's value.
  MasterSecret:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Description: Gives Rollbook's signing key and seeds. The first line is in use; the rest are retired.
      GenerateSecretString: {PasswordLength: 64, ExcludePunctuation: true}

  AdminToken:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Description: Opens Rollbook campaigns, and is the GM in all of them.
      GenerateSecretString: {PasswordLength: 64, ExcludePunctuation: true}

  Api:
    Type: AWS::Serverless::HttpApi
    Properties:
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref RequestsPerSecond
        ThrottlingBurstLimit: !Ref RequestBurst
      # Not CorsConfiguration, which SAM garbles if the origins are a !Split. SAM fills in the paths.
      DefinitionBody:
        openapi: 3.0.1
        info: {title: !Ref AWS::StackName, version: "1"}
        paths: {}
        x-amazon-apigateway-cors: # It overrides the functions', so a test holds the two equal.
          allowOrigins: !Split [",", !Ref AllowedOrigins]
          allowMethods: [GET, POST, PUT, PATCH, DELETE]
          allowHeaders: [Authorization, Content-Type, Idempotency-Key, Rollbook-As]
          exposeHeaders: [Idempotent-Replayed, Location, Retry-After, X-Request-Id]
          maxAge: 7200
      AccessLogSettings:
        DestinationArn: !GetAtt AccessLog.Arn
        # Nothing that a caller wrote, not even the path: a token can be pasted anywhere.
        Format: >-
          {"request_id":"$context.requestId","at":"$context.requestTime",
          "ip":"$context.identity.sourceIp","route":"$context.routeKey",
          "status":"$context.status","ms":"$context.responseLatency",
          "bytes":"$context.responseLength","gateway_error":"$context.error.message",
          "function_status":"$context.integration.status",
          "function_error":"$context.integrationErrorMessage"}

  AccessLog:
    Type: AWS::Logs::LogGroup
    Properties:
      # Under any other prefix it is added to a policy of the account's, which may be full.
      LogGroupName: !Sub /aws/vendedlogs/${AWS::StackName}/access
      RetentionInDays: !Ref LogRetentionDays

  # Each function has a role of its own, since the one that SAM makes may write to any log.
  WriteRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}
      Policies:
        - PolicyName: write
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:BatchGetItem, dynamodb:ConditionCheckItem, dynamodb:PutItem]
                Resource: !GetAtt Table.Arn
              - Effect: Allow
                Action: [dynamodb:UpdateItem]
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: ["turns#*"]}
              - Effect: Allow
                Action: [secretsmanager:GetSecretValue]
                Resource: [!Ref AdminToken, !Ref MasterSecret]
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt WriteLog.Arn

  WriteLog:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  WriteFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: rollbook.api.lambda_handlers.write
      Environment:
        Variables:
          ROLLBOOK_MASTER_SECRET_ID: !Ref MasterSecret
      Role: !GetAtt WriteRole.Arn
      LoggingConfig: {LogGroup: !Ref WriteLog}
      Events: # `make docs` writes these, from api/routes.
        CallForRolls:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/campaigns/{campaign}/calls"}
        AnswerCall:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/campaigns/{campaign}/entries/{seq}/answer"}
        CancelCall:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/campaigns/{campaign}/entries/{seq}/cancel"}
        OpenCampaign:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/campaigns"}
        ChangeSettings:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: PATCH, Path: "/v1/campaigns/{campaign}"}
        DeleteCampaign:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/campaigns/{campaign}"}
        PutCharacter:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: PUT, Path: "/v1/campaigns/{campaign}/characters/{character}"}
        ChangeCharacter:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: PATCH, Path: "/v1/campaigns/{campaign}/characters/{character}"}
        RetireCharacter:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/campaigns/{campaign}/characters/{character}"}
        MakeInvite:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/campaigns/{campaign}/invites"}
        WithdrawInvite:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/campaigns/{campaign}/invites/{invite}"}
        Join:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/campaigns/{campaign}/join"}
        IssueKey:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/campaigns/{campaign}/keys"}
        RevokeKey:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/campaigns/{campaign}/keys/{key}"}
        ReplaceToken:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/campaigns/{campaign}/keys/{key}/token"}
        Void:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/campaigns/{campaign}/entries/{seq}/void"}
        Unseal:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/campaigns/{campaign}/entries/{seq}/unseal"}
        RotateSeeds:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/campaigns/{campaign}/seeds/rotate"}
        RevealSeeds:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/campaigns/{campaign}/seeds/reveal"}
        Roll:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/campaigns/{campaign}/rolls"}
        RollBatch:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/campaigns/{campaign}/rolls/batch"}

  # The write function puts the JWKS in the table, where the read function finds it.
  PublishedKeys:
    Type: Custom::PublishedKeys
    DeletionPolicy: Retain # There is nothing to undo, and an earlier version would never answer.
    UpdateReplacePolicy: Retain
    Properties:
      ServiceToken: !GetAtt WriteFunction.Arn
      ServiceTimeout: 300
      Table: !Ref Table # So that a new table gets them too.

  # For a secret that was changed by hand, or by the first release's command line.
  PublishingSchedule:
    Type: AWS::Events::Rule
    Properties:
      ScheduleExpression: rate(5 minutes)
      Targets:
        - {Id: write, Arn: !GetAtt WriteFunction.Arn}

  PublishingPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref WriteFunction
      Action: lambda:InvokeFunction
      Principal: events.amazonaws.com
      SourceArn: !GetAtt PublishingSchedule.Arn

  ReadRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}
      Policies:
        - PolicyName: read
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:BatchGetItem, dynamodb:Query]
                Resource: !GetAtt Table.Arn
              - Effect: Allow
                Action: [dynamodb:UpdateItem]
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: ["budget#*"]}
              - Effect: Allow
                Action: [secretsmanager:GetSecretValue]
                Resource: [!Ref AdminToken]
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt ReadLog.Arn

  ReadLog:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  ReadFunction:
    Type: AWS::Serverless::Function
    DependsOn: PublishedKeys
    Properties:
      Handler: rollbook.api.lambda_handlers.read
      Environment:
        Variables:
          ROLLBOOK_FEED_URL: !Sub ${FeedApi.ApiEndpoint}/feed
          ROLLBOOK_FRAME_ORIGINS: !Ref FrameOrigins
          ROLLBOOK_PUBLIC_URL: !Ref PublicUrl
      Role: !GetAtt ReadRole.Arn
      LoggingConfig: {LogGroup: !Ref ReadLog}
      Events: # `make docs` writes these, from api/routes.
        Health:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/health"}
        Jwks:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/.well-known/jwks.json"}
        Openapi:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/openapi.json"}
        ListSystems:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/systems"}
        FindRolls:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/campaigns/{campaign}/rolls"}
        ListEntries:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/campaigns/{campaign}/entries"}
        GetEntry:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/campaigns/{campaign}/entries/{seq}"}
        GetStats:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/campaigns/{campaign}/stats"}
        ListCalls:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/campaigns/{campaign}/calls"}
        ListCampaigns:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/campaigns"}
        GetCampaign:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/campaigns/{campaign}"}
        GetCharacter:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/campaigns/{campaign}/characters/{character}"}
        ListCharacters:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/campaigns/{campaign}/characters"}
        OpenFeed:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/campaigns/{campaign}/feed"}
        FoundryManifest:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/plugins/foundry/module.json"}
        FoundryModule:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/plugins/foundry/module.zip"}
        ListInvites:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/campaigns/{campaign}/invites"}
        ListKeys:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/campaigns/{campaign}/keys"}
        OwlbearManifest:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/plugins/owlbear/manifest.json"}
        OwlbearPanel:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/plugins/owlbear/panel"}
        OwlbearFile:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/plugins/owlbear/files/{file}"}
        Review:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/campaigns/{campaign}/review"}
        Console:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/"}
        Asset:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/web/{file}"}
        ConsoleAsset:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/web/console/{folder}/{file}"}
        Unrouted:
          Type: HttpApi
          Properties: {ApiId: !Ref Api}

  OddsRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}
      Policies:
        - PolicyName: odds
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:BatchGetItem]
                Resource: !GetAtt Table.Arn
              - Effect: Allow
                Action: [dynamodb:UpdateItem]
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: ["budget#*"]}
              - Effect: Allow
                Action: [secretsmanager:GetSecretValue]
                Resource: [!Ref AdminToken]
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt OddsLog.Arn

  OddsLog:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  OddsFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: rollbook.api.lambda_handlers.odds
      Role: !GetAtt OddsRole.Arn
      LoggingConfig: {LogGroup: !Ref OddsLog}
      ReservedConcurrentExecutions: !If [OddsAreCapped, !Ref OddsConcurrency, !Ref AWS::NoValue]
      Events: # `make docs` writes these, from api/routes.
        Odds:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/campaigns/{campaign}/odds"}

  # The feed. It is not an AWS::Serverless::WebSocketApi, whose every route must call a function.
  FeedApi:
    Type: AWS::ApiGatewayV2::Api
    Properties:
      Name: !Sub ${AWS::StackName}-feed
      ProtocolType: WEBSOCKET
      RouteSelectionExpression: $request.body.action

  # It has no logs: they need a role that is set for the whole account, and could hold tickets.
  FeedStage:
    Type: AWS::ApiGatewayV2::Stage
    DependsOn: [FeedConnectRoute, FeedDisconnectRoute, FeedPingRoute]
    Properties:
      ApiId: !Ref FeedApi
      StageName: feed
      AutoDeploy: true
      RouteSettings: # By route, so that they bind what clients send and not what they are sent.
        $connect:
          ThrottlingRateLimit: !Ref RequestsPerSecond
          ThrottlingBurstLimit: !Ref RequestBurst
        $default:
          ThrottlingRateLimit: !Ref RequestsPerSecond
          ThrottlingBurstLimit: !Ref RequestBurst

  FeedAuthorizer:
    Type: AWS::ApiGatewayV2::Authorizer
    Properties:
      ApiId: !Ref FeedApi
      Name: ticket
      AuthorizerType: REQUEST
      IdentitySource: [route.request.querystring.ticket]
      AuthorizerUri: !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/${ConnectFunction.Arn}/invocations

  FeedIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref FeedApi
      IntegrationType: AWS_PROXY
      IntegrationUri: !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/${ConnectFunction.Arn}/invocations

  FeedConnectRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref FeedApi
      RouteKey: $connect
      AuthorizationType: CUSTOM
      AuthorizerId: !Ref FeedAuthorizer
      Target: !Sub integrations/${FeedIntegration}

  FeedDisconnectRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref FeedApi
      RouteKey: $disconnect
      Target: !Sub integrations/${FeedIntegration}

  # Whatever a client sends ends here. It calls nothing and, with no route response, says nothing.
  FeedPingIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref FeedApi
      IntegrationType: MOCK
      TemplateSelectionExpression: "200"
      RequestTemplates: {"200": '{"statusCode": 200}'}

  FeedPingRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref FeedApi
      RouteKey: $default
      Target: !Sub integrations/${FeedPingIntegration}

  FeedPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref ConnectFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${FeedApi}/*

  FeedTopic:
    Type: AWS::SNS::Topic

  ConnectRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}
      Policies:
        - PolicyName: connect
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:BatchGetItem]
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: ["campaign#*", "sockets#*"]}
              - Effect: Allow
                Action: [dynamodb:PutItem]
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: ["sockets#*"]}
              - Effect: Allow
                Action: [execute-api:ManageConnections]
                Resource:
                  - !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${FeedApi}/feed/DELETE/@connections/*
              - Effect: Allow
                Action: [secretsmanager:GetSecretValue]
                Resource: [!Ref AdminToken]
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt ConnectLog.Arn

  ConnectLog:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  ConnectFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: rollbook.push.handlers.connect
      Environment:
        Variables:
          ROLLBOOK_FEED_URL: !Sub ${FeedApi.ApiEndpoint}/feed
      Role: !GetAtt ConnectRole.Arn
      LoggingConfig: {LogGroup: !Ref ConnectLog}

  AnnounceRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}
      Policies:
        - PolicyName: announce
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:DescribeStream, dynamodb:GetRecords, dynamodb:GetShardIterator]
                Resource: !GetAtt Table.StreamArn
              - Effect: Allow
                Action: [dynamodb:ListStreams]
                Resource: "*" # IAM has no narrower resource for it.
              - Effect: Allow
                Action: [dynamodb:BatchGetItem]
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: ["campaign#*", "sockets#*"]}
              - Effect: Allow
                Action: [dynamodb:PutItem, dynamodb:Query]
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: ["sockets#*"]}
              - Effect: Allow
                Action: [execute-api:ManageConnections]
                Resource:
                  - !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${FeedApi}/feed/DELETE/@connections/*
                  - !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${FeedApi}/feed/POST/@connections/*
              - Effect: Allow
                Action: [sns:Publish]
                Resource: !Ref FeedTopic
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt AnnounceLog.Arn

  AnnounceLog:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  AnnounceFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: rollbook.push.handlers.announce
      Environment:
        Variables:
          ROLLBOOK_FEED_TOPIC: !Ref FeedTopic
          ROLLBOOK_FEED_URL: !Sub ${FeedApi.ApiEndpoint}/feed
      Role: !GetAtt AnnounceRole.Arn
      LoggingConfig: {LogGroup: !Ref AnnounceLog}
      Events:
        Heads:
          Type: DynamoDB
          Properties:
            Stream: !GetAtt Table.StreamArn
            StartingPosition: TRIM_HORIZON # LATEST can miss what is written while this is set up.
            FilterCriteria:
              Filters:
                - Pattern: '{"dynamodb": {"Keys": {"pk": {"S": [{"prefix": "campaign#"}]}, "sk": {"S": ["head"]}}}}'
            BatchSize: 100
            # A record that fails holds up its shard, and clients read once a minute in any case.
            FunctionResponseTypes: [ReportBatchItemFailures]
            MaximumRetryAttempts: 2
            MaximumRecordAgeInSeconds: 300

  # The only role that may delete. It can write nothing, and read no secret.
  EraseRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}
      Policies:
        - PolicyName: erase
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:BatchGetItem]
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: ["campaign#*", deleted]}
              - Effect: Allow
                Action: [dynamodb:DeleteItem, dynamodb:Query]
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: [erasing, "campaign#*", "turns#*", "budget#*", "sockets#*"]
              - Effect: Allow
                Action: [dynamodb:DeleteItem]
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: [campaigns]}
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt EraseLog.Arn

  EraseLog:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  EraseFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: rollbook.erasing.handler.erase
      MemorySize: 512 # It mostly waits for DynamoDB.
      Timeout: 59
      Role: !GetAtt EraseRole.Arn
      LoggingConfig: {LogGroup: !Ref EraseLog}
      EventInvokeConfig: # The next minute's run is the retry.
        MaximumRetryAttempts: 0
        MaximumEventAgeInSeconds: 60
      Events:
        EveryMinute:
          Type: Schedule
          Properties: {Schedule: rate(1 minute)}

  Monitoring:
    Type: AWS::Serverless::Application
    Properties:
      Location: infra/monitoring.yaml
      Parameters:
        Stack: !Ref AWS::StackName
        Api: !Ref Api
        AccessLog: !Ref AccessLog
        Table: !Ref Table
        WriteFunction: !Ref WriteFunction
        ReadFunction: !Ref ReadFunction
        OddsFunction: !Ref OddsFunction
        FeedApi: !Ref FeedApi
        ConnectFunction: !Ref ConnectFunction
        AnnounceFunction: !Ref AnnounceFunction
        EraseFunction: !Ref EraseFunction
        AlarmEmail: !Ref AlarmEmail

Outputs:
  Url:
    Value: !GetAtt Api.ApiEndpoint
  TableName:
    Value: !Ref Table
  AdminTokenId:
    Value: !Ref AdminToken
  MasterSecretId:
    Value: !Ref MasterSecret
  FeedTopic:
    Value: !Ref FeedTopic
  AlarmTopic:
    Value: !GetAtt Monitoring.Outputs.AlarmTopic
  Dashboard:
    Value: !GetAtt Monitoring.Outputs.Dashboard
