AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Signoff, an approval-workflow service. The embedded host reads its functions and routes from this file too.

Parameters:
  MaxDefinitions:
    Type: Number
    Default: 100
    MinValue: 100
    Description: Definitions in one namespace.
  MaxVersions:
    Type: Number
    Default: 100
    MinValue: 100
    Description: Versions of one definition.
  RetentionDays:
    Type: Number
    Default: 365
    MinValue: 0
    Description: Days after which the archive job moves a finished request to S3.
  ConsoleUrl:
    Type: String
    Default: ""
    Description: Where links in mail point. Empty for the console of this stack.
  MailFrom:
    Type: String
    Default: ""
    AllowedPattern: "|[^@<>\\s]+@[A-Za-z0-9.-]+"
    ConstraintDescription: must be one mail address, with an international domain in its xn-- form
    Description: An address that SES has verified, itself or by its domain. Empty for no mail.
  AllowPrivateWebhooks:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Whether a webhook may point at a private, loopback or link-local address.
  OidcIssuers:
    Type: String
    Default: "[]"
    NoEcho: true
    Description: A JSON list of the trusted OpenID Connect issuers, which may hold client secrets.
  UseCloudFront:
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
    Description: With false, the API serves the console. For an account that may not create CloudFront distributions.
  StepConcurrency:
    Type: Number
    Default: 2
    MinValue: 2
    MaxValue: 1000
    Description: Timers and child requests that run at once. A new account may have ten executions in all.
  OutboundConcurrency:
    Type: Number
    Default: 2
    MinValue: 2
    MaxValue: 1000
    Description: Webhooks and mails that are sent at once. Each receiver gets one at a time.
  JobConcurrency:
    Type: Number
    Default: 1
    MinValue: 1
    MaxValue: 100
    Description: Long jobs that run at once. Others wait for their turn.
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 7, 14, 30, 90, 180, 365, 731, 1827, 3653]
  Architecture:
    Type: String
    Default: arm64
    AllowedValues: [arm64, x86_64]
    Description: Must be what the layer was built for, which is arm64 unless LAYER_MACHINE says otherwise.

Conditions:
  HasConsoleUrl: !Not [!Equals [!Ref ConsoleUrl, ""]]
  HasCloudFront: !Equals [!Ref UseCloudFront, "true"]
  HasMailAndNoIssuer: !And [!Not [!Equals [!Ref MailFrom, ""]], !Equals [!Ref OidcIssuers, "[]"]]

Mappings:
  Console:
    Headers:
      # Whatever serves the console, the embedded host included, appends the origins that the page may call.
      Policy: >-
        default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:;
        font-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none';
        connect-src 'self'
  CloudFront:
    Managed:
      CachingDisabled: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad
      CachingOptimized: 658327ea-f89d-4fab-a63d-7e88639e58f6
      AllViewerExceptHostHeader: b689b0a8-53d0-40ab-baf2-68738e2966ac

Globals:
  Function:
    Handler: app.handler
    Runtime: python3.13
    Architectures: [!Ref Architecture]
    MemorySize: 512
    Timeout: 29
    Layers: [!Ref CoreLayer]
    LoggingConfig: {LogGroup: !Ref Logs}
    Environment:
      Variables:
        POWERTOOLS_SERVICE_NAME: !Ref AWS::StackName
        POWERTOOLS_METRICS_NAMESPACE: Signoff
        SIGNOFF_MAX_DEFINITIONS: !Ref MaxDefinitions
        SIGNOFF_MAX_VERSIONS: !Ref MaxVersions
        SIGNOFF_RETENTION_DAYS: !Ref RetentionDays
        SIGNOFF_MAIL_FROM: !Ref MailFrom
        SIGNOFF_ALLOW_PRIVATE_WEBHOOKS: !Ref AllowPrivateWebhooks
        SIGNOFF_OIDC_ISSUERS: !Ref OidcIssuers
        SIGNOFF_TABLE: !Ref Table
        SIGNOFF_BUCKET: !Ref Bucket
        SIGNOFF_SECRET_KEY_ID: !Ref SecretKey
        SIGNOFF_BUS: !Ref Bus
        SIGNOFF_STEP_QUEUE_URL: !Ref StepQueue
        SIGNOFF_STEP_QUEUE_ARN: !GetAtt StepQueue.Arn
        SIGNOFF_OUTBOUND_QUEUE_URL: !Ref OutboundQueue
        SIGNOFF_FAILURE_QUEUE_ARN: !GetAtt FailureQueue.Arn
        SIGNOFF_SCHEDULE_GROUP: !Ref Timers
        SIGNOFF_SCHEDULER_ROLE_ARN: !GetAtt SchedulerRole.Arn
        # Empty on AWS. `sam local` can set only the variables that the template names.
        SIGNOFF_AWS_ENDPOINT: ""

Resources:
  # Data

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: apk, AttributeType: S}
        - {AttributeName: ask, AttributeType: S}
        - {AttributeName: bpk, AttributeType: S}
        - {AttributeName: bsk, AttributeType: S}
        - {AttributeName: cpk, AttributeType: S}
        - {AttributeName: csk, AttributeType: S}
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      GlobalSecondaryIndexes:
        - IndexName: index-a
          KeySchema: [{AttributeName: apk, KeyType: HASH}, {AttributeName: ask, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: index-b
          KeySchema: [{AttributeName: bpk, KeyType: HASH}, {AttributeName: bsk, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: index-c
          KeySchema: [{AttributeName: cpk, KeyType: HASH}, {AttributeName: csk, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
      TimeToLiveSpecification: {AttributeName: ttl, Enabled: true}
      StreamSpecification: {StreamViewType: KEYS_ONLY}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      VersioningConfiguration: {Status: Enabled}
      LifecycleConfiguration:
        Rules:
          # As far back as the table can be restored.
          - {Status: Enabled, NoncurrentVersionExpiration: {NoncurrentDays: 35}, ExpiredObjectDeleteMarker: true}
      CorsConfiguration:
        # The signed link is the whole credential, so the page that uses it does not matter.
        CorsRules: [{AllowedMethods: [GET, POST], AllowedOrigins: ["*"]}]

  SecretKey:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Description: Encrypts the secrets in Signoff's table. They cannot be read without it, so never rotate it.
      GenerateSecretString: {PasswordLength: 64, ExcludePunctuation: true}

  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  # The API. Each function routes below its own prefixes and checks credentials itself.
  # An HTTP API allows one variable name at each level of a path, and SAM drops a route that breaks this without a word.
  # 1,769 MB is one whole core. Functions that check a definition need it to finish before the gateway's timeout.

  CoreLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile}
    Properties:
      ContentUri: layers/core/
      CompatibleRuntimes: [python3.13]
      RetentionPolicy: Delete

  Api:
    Type: AWS::Serverless::HttpApi

  DesignerFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/designer/
      MemorySize: 1769
      Events:
        WorkflowDefinitions: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/workflow-definitions"}}
        WorkflowDefinitionsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/workflow-definitions/{proxy+}"}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn

  DefinitionsFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/definitions/
      MemorySize: 1769
      Events:
        WorkflowDefinitions: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/workflow-definitions"}}
        WorkflowDefinitionsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/workflow-definitions/{proxy+}"}}
        Migrate: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/instances/{id}/migrate"}}
        Startable: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/startable"}}
        StartableBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/startable/{proxy+}"}}
        Validate: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/validate"}}
        ValidateBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/validate/{proxy+}"}}
        Constraints: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/constraints"}}
        ConstraintsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/constraints/{proxy+}"}}
        Reviews: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/reviews"}}
        ReviewsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/reviews/{proxy+}"}}
        ChangesBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/changes/{proxy+}"}}
        Templates: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/templates"}}
        TemplatesBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/templates/{proxy+}"}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${Table.Arn}/index/*
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn

  LibraryFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/library/
      MemorySize: 1769
      Events:
        Categories: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/categories"}}
        CategoriesBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/categories/{proxy+}"}}
        Forms: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/forms"}}
        FormsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/forms/{proxy+}"}}
        Expressions: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/expressions"}}
        ExpressionsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/expressions/{proxy+}"}}
        Collections: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/collections"}}
        CollectionsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/collections/{proxy+}"}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn

  TablesFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/tables/
      MemorySize: 1769
      Events:
        Tables: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/tables"}}
        TablesBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/tables/{proxy+}"}}
        Totals: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/totals"}}
        TotalsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/totals/{proxy+}"}}
        Calendars: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/calendars"}}
        CalendarsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/calendars/{proxy+}"}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn

  PackagesFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/packages/
      MemorySize: 1769
      Events:
        Api: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/api"}}
        ApiBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/api/{proxy+}"}}
        Convert: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/convert"}}
        ConvertBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/convert/{proxy+}"}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [s3:GetObject, s3:ListBucket, s3:PutObject]
              Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]

  InstancesFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/instances/
      Events:
        Instances: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/instances"}}
        Instance: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/instances/{id}"}}
        InstanceBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/instances/{id}/{proxy+}"}}
        Uploads: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/uploads"}}
        UploadsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/uploads/{proxy+}"}}
        Incidents: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/incidents"}}
        IncidentsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/incidents/{proxy+}"}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${Table.Arn}/index/*
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [s3:GetObject, s3:ListBucket, s3:PutObject]
              Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]

  TasksFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/tasks/
      Events:
        Tasks: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/tasks"}}
        TasksBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/tasks/{proxy+}"}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${Table.Arn}/index/*
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn

  WorkFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/work/
      Events:
        Queues: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/queues"}}
        QueuesBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/queues/{proxy+}"}}
        Work: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/work"}}
        WorkBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/work/{proxy+}"}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn

  DirectoryFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/directory/
      Events:
        Directory: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/directory"}}
        DirectoryBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/directory/{proxy+}"}}
        Users: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/users"}}
        UsersBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/users/{proxy+}"}}
        Departments: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/departments"}}
        DepartmentsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/departments/{proxy+}"}}
        Groups: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/groups"}}
        GroupsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/groups/{proxy+}"}}
        Roles: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/roles"}}
        RolesBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/roles/{proxy+}"}}
        Posts: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/posts"}}
        PostsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/posts/{proxy+}"}}
        Delegations: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/delegations"}}
        DelegationsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/delegations/{proxy+}"}}
        Me: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/me"}}
        MeBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/me/{proxy+}"}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${Table.Arn}/index/*
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn

  SessionsFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/sessions/
      Events:
        Sessions: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/sessions"}}
        SessionsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/sessions/{proxy+}"}}
        Invitations: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/invitations"}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${Table.Arn}/index/*
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource: !Ref SecretKey

  ScimFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/scim/
      MemorySize: 1769
      Events:
        Scim: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/scim/v2"}}
        ScimBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/scim/v2/{proxy+}"}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${Table.Arn}/index/*
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn

  NotificationsFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/notifications/
      # A chat service waits three seconds for its answer, cold start included.
      MemorySize: 1769
      Events:
        Notifications: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/notifications"}}
        NotificationsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/notifications/{proxy+}"}}
        Chat: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/chat"}}
        ChatBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/chat/{proxy+}"}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource: !Ref SecretKey
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn

  AdminFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/admin/
      MemorySize: 1769
      Events:
        Credentials: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/credentials"}}
        CredentialsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/credentials/{proxy+}"}}
        Webhooks: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/webhooks"}}
        WebhooksBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/webhooks/{proxy+}"}}
        Audit: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/audit"}}
        AuditBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/audit/{proxy+}"}}
        Jobs: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/jobs"}}
        JobsBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/jobs/{proxy+}"}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource: !Ref SecretKey
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [s3:GetObject]
              Resource: !Sub ${Bucket.Arn}/*/downloads/*

  ReportsFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/reports/
      Events:
        Evidence: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/instances/{id}/evidence"}}
        EvidenceKeys: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/evidence-keys"}}
        EvidenceKeysBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/evidence-keys/{proxy+}"}}
        Insight: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/insight"}}
        InsightBelow: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "/v1/insight/{proxy+}"}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource: !Ref SecretKey
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${Table.Arn}/index/*
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [s3:GetObject, s3:ListBucket]
              Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]
            - Effect: Allow
              Action: [s3:PutObject]
              Resource: !Sub ${Bucket.Arn}/*/downloads/*

  MetaFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/meta/
      Events:
        Default: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: ANY, Path: "$default"}}
      Environment:
        Variables:
          SIGNOFF_CONSOLE_BUCKET: !If [HasCloudFront, "", !Ref ConsoleBucket]
          SIGNOFF_CONSOLE_POLICY: !Join
            - " "
            - [!FindInMap [Console, Headers, Policy], !Sub "https://${Bucket.RegionalDomainName}"]
      Policies:
        - Statement:
            - Effect: Allow
              Action: [s3:GetObject, s3:ListBucket]
              Resource: [!GetAtt ConsoleBucket.Arn, !Sub "${ConsoleBucket.Arn}/*"]

  # Delivery: table stream -> relay -> Scheduler, step queue and bus; step queue -> step; the sweep finds what was lost.

  Bus:
    Type: AWS::Events::EventBus
    Properties:
      Name: !Sub ${AWS::StackName}-events

  Timers:
    Type: AWS::Scheduler::ScheduleGroup

  StepQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 360
      SqsManagedSseEnabled: true
      RedrivePolicy: {deadLetterTargetArn: !GetAtt FailureQueue.Arn, maxReceiveCount: 5}

  # Each receiver is a message group. A message that is lost here still has its pending row, which the sweep finds.
  OutboundQueue:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      VisibilityTimeout: 90
      SqsManagedSseEnabled: true

  FailureQueue:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  SchedulerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: scheduler.amazonaws.com}
            Action: sts:AssumeRole
            Condition: {StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}}
      Policies:
        - PolicyName: deliver
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [sqs:SendMessage]
                Resource: [!GetAtt StepQueue.Arn, !GetAtt FailureQueue.Arn]

  RelayFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/relay/
      Timeout: 60
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem, dynamodb:BatchWriteItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [scheduler:CreateSchedule, scheduler:DeleteSchedule]
              Resource: !Sub arn:${AWS::Partition}:scheduler:${AWS::Region}:${AWS::AccountId}:schedule/${Timers}/*
            - Effect: Allow
              Action: [iam:PassRole]
              Resource: !GetAtt SchedulerRole.Arn
              Condition: {StringEquals: {iam:PassedToService: scheduler.amazonaws.com}}
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource: [!GetAtt StepQueue.Arn, !GetAtt OutboundQueue.Arn]
            - Effect: Allow
              Action: [events:PutEvents]
              Resource: !GetAtt Bus.Arn
            - Effect: Allow
              Action: [dynamodb:DescribeStream, dynamodb:GetRecords, dynamodb:GetShardIterator, dynamodb:ListStreams]
              Resource: !GetAtt Table.StreamArn
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource: !GetAtt FailureQueue.Arn

  # Mappings are spelled out because SAM's short form lets a function read every stream or queue of the account.
  RelaySource:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref RelayFunction
      EventSourceArn: !GetAtt Table.StreamArn
      StartingPosition: TRIM_HORIZON
      BatchSize: 25
      FilterCriteria:
        Filters:
          # Other items have a free-form id as their sort key, so the partition is matched too.
          - Pattern: >-
              {"eventName": ["INSERT"], "dynamodb": {"Keys": {"sk": {"S": [{"prefix": "outbox|"}]}, "pk": {"S": [
              {"suffix": "|outbox|0"}, {"suffix": "|outbox|1"}, {"suffix": "|outbox|2"}, {"suffix": "|outbox|3"},
              {"suffix": "|outbox|4"}, {"suffix": "|outbox|5"}, {"suffix": "|outbox|6"}, {"suffix": "|outbox|7"}]}}}}
      FunctionResponseTypes: [ReportBatchItemFailures]
      BisectBatchOnFunctionError: true
      MaximumRetryAttempts: 5
      MaximumRecordAgeInSeconds: 3600
      DestinationConfig: {OnFailure: {Destination: !GetAtt FailureQueue.Arn}}

  StepFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/step/
      # It runs the publish checks again when a reviewed change has been approved.
      MemorySize: 1024
      Timeout: 60
      Environment:
        Variables:
          SIGNOFF_CONSOLE_URL: !If
            - HasConsoleUrl
            - !Ref ConsoleUrl
            - !If
              - HasCloudFront
              - !Sub "https://${Distribution.DomainName}"
              - !Sub "https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}"
          SIGNOFF_JOB_HANDOVER: !Ref HandoverMachine
          SIGNOFF_JOB_ARCHIVE: !Ref ArchiveMachine
          SIGNOFF_JOB_BACKTEST: !Ref BacktestMachine
          SIGNOFF_JOB_MIGRATION: !Ref MigrationMachine
          SIGNOFF_JOB_EXPORT: !Ref ExportMachine
          SIGNOFF_JOB_INDEX: !Ref IndexMachine
      Policies:
        - Statement:
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource: !Ref SecretKey
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${Table.Arn}/index/*
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [s3:DeleteObject]
              Resource: !Sub ${Bucket.Arn}/*
            - Effect: Allow
              Action: [s3:GetObject, s3:ListBucket]
              Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*/archive/*"]
            - Effect: Allow
              Action: [states:StartExecution]
              Resource:
                - !Ref HandoverMachine
                - !Ref ArchiveMachine
                - !Ref BacktestMachine
                - !Ref MigrationMachine
                - !Ref ExportMachine
                - !Ref IndexMachine
            - Effect: Allow
              Action: [ses:SendEmail, ses:SendRawEmail]
              Resource: !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:*
              Condition: {StringEquals: {ses:FromAddress: !Ref MailFrom}}
            - Effect: Allow
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
              Resource: [!GetAtt StepQueue.Arn, !GetAtt OutboundQueue.Arn]
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource: !GetAtt OutboundQueue.Arn

  StepSource:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref StepFunction
      EventSourceArn: !GetAtt StepQueue.Arn
      BatchSize: 1
      ScalingConfig: {MaximumConcurrency: !Ref StepConcurrency}
      FunctionResponseTypes: [ReportBatchItemFailures]

  OutboundSource:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref StepFunction
      EventSourceArn: !GetAtt OutboundQueue.Arn
      BatchSize: 1
      ScalingConfig: {MaximumConcurrency: !Ref OutboundConcurrency}
      FunctionResponseTypes: [ReportBatchItemFailures]

  SweepFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/sweep/
      Timeout: 240
      Events:
        Regularly: {Type: Schedule, Properties: {Schedule: rate(5 minutes), Input: "{}"}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource: !Ref SecretKey
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${Table.Arn}/index/*
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem, dynamodb:BatchWriteItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [scheduler:CreateSchedule, scheduler:DeleteSchedule]
              Resource: !Sub arn:${AWS::Partition}:scheduler:${AWS::Region}:${AWS::AccountId}:schedule/${Timers}/*
            - Effect: Allow
              Action: [iam:PassRole]
              Resource: !GetAtt SchedulerRole.Arn
              Condition: {StringEquals: {iam:PassedToService: scheduler.amazonaws.com}}
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource: [!GetAtt StepQueue.Arn, !GetAtt OutboundQueue.Arn]
            - Effect: Allow
              Action: [events:PutEvents]
              Resource: !GetAtt Bus.Arn

  # Jobs

  JobsFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/jobs/
      Timeout: 300
      # For joining a large export.
      MemorySize: 1769
      EphemeralStorage: {Size: 4096}
      Environment:
        Variables:
          SIGNOFF_JOB_CONCURRENCY: !Ref JobConcurrency
      Policies:
        - Statement:
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource: !Ref SecretKey
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !Sub ${Table.Arn}/index/*
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
            # The first release's archived requests are in no list, so the job that indexes them scans, once.
            - Effect: Allow
              Action: [dynamodb:Scan]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: [s3:GetObject, s3:ListBucket, s3:PutObject]
              Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]

  MachineRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: states.amazonaws.com}
            Action: sts:AssumeRole
            Condition: {StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}}
      Policies:
        - PolicyName: run-pages
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [lambda:InvokeFunction]
                Resource: !GetAtt JobsFunction.Arn

  # One loop, deployed once for each kind of job so that each has its own list of executions.
  HandoverMachine:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: statemachines/job.asl.json
      DefinitionSubstitutions: {JobsFunctionArn: !GetAtt JobsFunction.Arn}
      Role: !GetAtt MachineRole.Arn

  ArchiveMachine:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: statemachines/job.asl.json
      DefinitionSubstitutions: {JobsFunctionArn: !GetAtt JobsFunction.Arn}
      Role: !GetAtt MachineRole.Arn

  BacktestMachine:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: statemachines/job.asl.json
      DefinitionSubstitutions: {JobsFunctionArn: !GetAtt JobsFunction.Arn}
      Role: !GetAtt MachineRole.Arn

  MigrationMachine:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: statemachines/job.asl.json
      DefinitionSubstitutions: {JobsFunctionArn: !GetAtt JobsFunction.Arn}
      Role: !GetAtt MachineRole.Arn

  ExportMachine:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: statemachines/job.asl.json
      DefinitionSubstitutions: {JobsFunctionArn: !GetAtt JobsFunction.Arn}
      Role: !GetAtt MachineRole.Arn

  IndexMachine:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: statemachines/job.asl.json
      DefinitionSubstitutions: {JobsFunctionArn: !GetAtt JobsFunction.Arn}
      Role: !GetAtt MachineRole.Arn

  # The console, with the API on the same origin

  ConsoleBucket:
    Type: AWS::S3::Bucket
    Properties:
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}

  ConsoleBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Condition: HasCloudFront
    Properties:
      Bucket: !Ref ConsoleBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: cloudfront.amazonaws.com}
            Action: s3:GetObject
            Resource: !Sub ${ConsoleBucket.Arn}/*
            Condition:
              StringEquals:
                aws:SourceArn: !Sub arn:${AWS::Partition}:cloudfront::${AWS::AccountId}:distribution/${Distribution}

  ConsoleAccess:
    Type: AWS::CloudFront::OriginAccessControl
    Condition: HasCloudFront
    Properties:
      OriginAccessControlConfig:
        Name: !Sub ${AWS::StackName}-${AWS::Region}
        OriginAccessControlOriginType: s3
        SigningBehavior: always
        SigningProtocol: sigv4

  ConsoleHeaders:
    Type: AWS::CloudFront::ResponseHeadersPolicy
    Condition: HasCloudFront
    Properties:
      ResponseHeadersPolicyConfig:
        Name: !Sub ${AWS::StackName}-${AWS::Region}
        SecurityHeadersConfig:
          ContentSecurityPolicy:
            Override: true
            ContentSecurityPolicy: !Join
              - " "
              - [!FindInMap [Console, Headers, Policy], !Sub "https://${Bucket.RegionalDomainName}"]
          ContentTypeOptions: {Override: true}
          ReferrerPolicy: {Override: true, ReferrerPolicy: no-referrer}
          StrictTransportSecurity: {Override: true, AccessControlMaxAgeSec: 31536000}

  Distribution:
    Type: AWS::CloudFront::Distribution
    Condition: HasCloudFront
    Properties:
      DistributionConfig:
        Enabled: true
        HttpVersion: http2and3
        DefaultRootObject: index.html
        Origins:
          - Id: console
            DomainName: !GetAtt ConsoleBucket.RegionalDomainName
            OriginAccessControlId: !GetAtt ConsoleAccess.Id
            S3OriginConfig: {OriginAccessIdentity: ""}
          - Id: api
            DomainName: !Sub ${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
            CustomOriginConfig: {OriginProtocolPolicy: https-only, OriginSSLProtocols: [TLSv1.2]}
        DefaultCacheBehavior:
          TargetOriginId: console
          ViewerProtocolPolicy: redirect-to-https
          Compress: true
          CachePolicyId: !FindInMap [CloudFront, Managed, CachingOptimized]
          ResponseHeadersPolicyId: !Ref ConsoleHeaders
        CacheBehaviors:
          - PathPattern: /v1/*
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: !FindInMap [CloudFront, Managed, CachingDisabled]
            OriginRequestPolicyId: !FindInMap [CloudFront, Managed, AllViewerExceptHostHeader]
          - PathPattern: /api/*
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: !FindInMap [CloudFront, Managed, CachingDisabled]
            OriginRequestPolicyId: !FindInMap [CloudFront, Managed, AllViewerExceptHostHeader]
          - PathPattern: /workflow-definitions*
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: !FindInMap [CloudFront, Managed, CachingDisabled]
            OriginRequestPolicyId: !FindInMap [CloudFront, Managed, AllViewerExceptHostHeader]
          - PathPattern: /scim/*
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: !FindInMap [CloudFront, Managed, CachingDisabled]
            OriginRequestPolicyId: !FindInMap [CloudFront, Managed, AllViewerExceptHostHeader]
          - PathPattern: /openapi.json
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: !FindInMap [CloudFront, Managed, CachingDisabled]
            OriginRequestPolicyId: !FindInMap [CloudFront, Managed, AllViewerExceptHostHeader]
          - PathPattern: /healthz
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: !FindInMap [CloudFront, Managed, CachingDisabled]
            OriginRequestPolicyId: !FindInMap [CloudFront, Managed, AllViewerExceptHostHeader]

  # Logs and alarms

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  AlarmTopic:
    Type: AWS::SNS::Topic

  FailureAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A stream batch, step message or schedule was given up on. The sweep sends its work again.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt FailureQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  OutboxAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Timers, child requests or events are over five minutes late.
      Namespace: Signoff
      MetricName: OutboxAge
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 300000
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  IncidentsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A request cannot go on without an operator.
      Namespace: Signoff
      MetricName: Incidents
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  MailDroppedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A mail was given up on. In the SES sandbox, that happens to every address that is not verified.
      Namespace: Signoff
      MetricName: MailDropped
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  SetAsideAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A stored item is damaged, or background work kept failing. signoff doctor names it.
      Namespace: Signoff
      MetricName: SetAside
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ConflictsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Commands keep losing races or being throttled.
      Namespace: Signoff
      MetricName: Conflicts
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 1000
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ApiErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The API answers with server errors.
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref Api}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  SweepErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The sweep fails, so lost deliveries are not recovered.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref SweepFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  HandoverFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The state machine for handover jobs gave up.
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{Name: StateMachineArn, Value: !Ref HandoverMachine}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ArchiveFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The state machine for archive jobs gave up.
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{Name: StateMachineArn, Value: !Ref ArchiveMachine}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  BacktestFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The state machine for backtest jobs gave up.
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{Name: StateMachineArn, Value: !Ref BacktestMachine}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  MigrationFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The state machine for migration jobs gave up.
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{Name: StateMachineArn, Value: !Ref MigrationMachine}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ExportFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The state machine for export jobs gave up.
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{Name: StateMachineArn, Value: !Ref ExportMachine}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  IndexFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The state machine for index jobs gave up.
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{Name: StateMachineArn, Value: !Ref IndexMachine}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

Outputs:
  ConsoleUrl:
    Description: The console, and the API on the same origin.
    Value: !If
      - HasCloudFront
      - !Sub "https://${Distribution.DomainName}"
      - !Sub "https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}"
  ApiUrl:
    Description: The API without CloudFront, for programs.
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
  TableName: {Value: !Ref Table}
  BucketName: {Value: !Ref Bucket}
  ConsoleBucketName: {Value: !Ref ConsoleBucket}
  SecretKeyArn: {Value: !Ref SecretKey}
  MailSignIn:
    Description: Whether a new namespace starts with sign-in by mail.
    Value: !If [HasMailAndNoIssuer, "true", "false"]
  BusName: {Value: !Ref Bus}
  FailureQueueUrl: {Value: !Ref FailureQueue}
  AlarmTopicArn: {Value: !Ref AlarmTopic}
