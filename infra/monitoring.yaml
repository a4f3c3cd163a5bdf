AWSTemplateFormatVersion: "2010-09-09"
Description: Rollbook's alarms and dashboard. docs/operations/monitoring.md says what to do about each.

Parameters:
  Stack: {Type: String}
  Api: {Type: String}
  AccessLog: {Type: String}
  Table: {Type: String}
  WriteFunction: {Type: String}
  ReadFunction: {Type: String}
  OddsFunction: {Type: String}
  FeedApi: {Type: String}
  ConnectFunction: {Type: String}
  AnnounceFunction: {Type: String}
  EraseFunction: {Type: String}
  AlarmEmail: {Type: String}

Conditions:
  HasEmail: !Not [!Equals [!Ref AlarmEmail, ""]]

Resources:
  Topic:
    Type: AWS::SNS::Topic

  Email:
    Type: AWS::SNS::Subscription
    Condition: HasEmail
    Properties: {TopicArn: !Ref Topic, Protocol: email, Endpoint: !Ref AlarmEmail}

  # An HTTP API has no metric for its own 429s. They are those that no function answered.
  GatewayThrottles:
    Type: AWS::Logs::MetricFilter
    Properties:
      LogGroupName: !Ref AccessLog
      FilterPattern: '{ ($.status = "429") && (($.function_status = "-") || ($.gateway_error != "-")) }'
      MetricTransformations:
        - {MetricNamespace: !Sub "Rollbook/${Stack}", MetricName: GatewayThrottles, MetricValue: "1"}

  ServerErrors:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A request was answered with a 5xx.
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref Api}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]
      OKActions: [!Ref Topic]

  TooManyRequests:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The gateway answered 429, as a route was past RequestsPerSecond.
      Namespace: !Sub Rollbook/${Stack}
      MetricName: GatewayThrottles
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]
      OKActions: [!Ref Topic]

  Throttles:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Lambda or DynamoDB turned work away.
      Metrics:
        - {Id: throttles, Label: Throttles, Expression: SUM(METRICS())}
        - Id: write_function
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: AWS/Lambda
              MetricName: Throttles
              Dimensions: [{Name: FunctionName, Value: !Ref WriteFunction}]
            Period: 300
            Stat: Sum
        - Id: read_function
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: AWS/Lambda
              MetricName: Throttles
              Dimensions: [{Name: FunctionName, Value: !Ref ReadFunction}]
            Period: 300
            Stat: Sum
        - Id: connect_function
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: AWS/Lambda
              MetricName: Throttles
              Dimensions: [{Name: FunctionName, Value: !Ref ConnectFunction}]
            Period: 300
            Stat: Sum
        - Id: table_writes
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: AWS/DynamoDB
              MetricName: WriteThrottleEvents
              Dimensions: [{Name: TableName, Value: !Ref Table}]
            Period: 300
            Stat: Sum
        - Id: table_reads
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: AWS/DynamoDB
              MetricName: ReadThrottleEvents
              Dimensions: [{Name: TableName, Value: !Ref Table}]
            Period: 300
            Stat: Sum
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]
      OKActions: [!Ref Topic]

  Contention:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Writers to one campaign keep losing races to each other.
      Metrics:
        # A table that rolls initiative together loses a few dozen races, and that is no fault.
        - Id: contention
          Label: Lost races for each write
          Expression: IF(conflicts > 300, conflicts / (FILL(writes, 0) + 1), 0)
        - Id: conflicts
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: Rollbook
              MetricName: Conflicts
              Dimensions: [{Name: service, Value: !Ref Stack}]
            Period: 300
            Stat: Sum
        - Id: writes
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: Rollbook
              MetricName: Writes
              Dimensions: [{Name: service, Value: !Ref Stack}]
            Period: 300
            Stat: Sum
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0.5
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]
      OKActions: [!Ref Topic]

  Latency:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: One request in twenty has taken over two seconds, for fifteen of thirty minutes.
      Namespace: AWS/ApiGateway
      MetricName: Latency
      Dimensions: [{Name: ApiId, Value: !Ref Api}]
      ExtendedStatistic: p95
      EvaluateLowSampleCountPercentile: evaluate # Or it would need 200 requests in each period.
      Period: 300
      EvaluationPeriods: 6
      DatapointsToAlarm: 3 # So one slow request cannot raise it, nor a pause in play hold it back.
      ComparisonOperator: GreaterThanThreshold
      Threshold: 2000
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]
      OKActions: [!Ref Topic]

  FeedErrors:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The feed keeps failing to open sockets or to send its messages.
      Metrics:
        - {Id: failures, Label: Failures, Expression: SUM(METRICS())}
        - Id: sending
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: Rollbook
              MetricName: FeedFailures
              Dimensions: [{Name: service, Value: !Ref Stack}]
            Period: 300
            Stat: Sum
        - Id: announce_function
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: AWS/Lambda
              MetricName: Errors
              Dimensions: [{Name: FunctionName, Value: !Ref AnnounceFunction}]
            Period: 300
            Stat: Sum
        - Id: connect_function
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: AWS/Lambda
              MetricName: Errors
              Dimensions: [{Name: FunctionName, Value: !Ref ConnectFunction}]
            Period: 300
            Stat: Sum
      EvaluationPeriods: 6
      DatapointsToAlarm: 2 # One lost message does no harm.
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]
      OKActions: [!Ref Topic]

  FeedDelay:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A commit waited over thirty seconds for its message.
      Namespace: AWS/Lambda
      MetricName: IteratorAge
      Dimensions: [{Name: FunctionName, Value: !Ref AnnounceFunction}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 30000
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]
      OKActions: [!Ref Topic]

  ErasingErrors:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The function that erases deleted campaigns keeps failing.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref EraseFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 3 # A later run makes up for one that fails.
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]
      OKActions: [!Ref Topic]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "alarm", "width": 24, "height": 2, "properties": {
            "title": "${Stack}",
            "alarms": [
              "${ServerErrors.Arn}", "${TooManyRequests.Arn}", "${Throttles.Arn}", "${Contention.Arn}",
              "${Latency.Arn}", "${FeedErrors.Arn}", "${FeedDelay.Arn}", "${ErasingErrors.Arn}"]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Requests", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["AWS/ApiGateway", "Count", "ApiId", "${Api}"],
              ["AWS/ApiGateway", "4xx", "ApiId", "${Api}"],
              ["AWS/ApiGateway", "5xx", "ApiId", "${Api}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Latency", "region": "${AWS::Region}", "metrics": [
              ["AWS/ApiGateway", "Latency", "ApiId", "${Api}", {"stat": "p50"}],
              ["AWS/ApiGateway", "Latency", "ApiId", "${Api}", {"stat": "p95"}],
              ["AWS/ApiGateway", "Latency", "ApiId", "${Api}", {"stat": "p99"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Writes and retries", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["Rollbook", "Writes", "service", "${Stack}"],
              ["Rollbook", "Replays", "service", "${Stack}"],
              ["Rollbook", "Conflicts", "service", "${Stack}"],
              ["Rollbook", "StoreFailures", "service", "${Stack}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Throttles", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["Rollbook/${Stack}", "GatewayThrottles"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${WriteFunction}"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${ReadFunction}"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${OddsFunction}"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${ConnectFunction}"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${AnnounceFunction}"],
              ["AWS/DynamoDB", "WriteThrottleEvents", "TableName", "${Table}"],
              ["AWS/DynamoDB", "ReadThrottleEvents", "TableName", "${Table}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Time in each function (p95)", "region": "${AWS::Region}", "stat": "p95", "metrics": [
              ["AWS/Lambda", "Duration", "FunctionName", "${WriteFunction}"],
              ["AWS/Lambda", "Duration", "FunctionName", "${ReadFunction}"],
              ["AWS/Lambda", "Duration", "FunctionName", "${OddsFunction}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Capacity units", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["AWS/DynamoDB", "ConsumedWriteCapacityUnits", "TableName", "${Table}"],
              ["AWS/DynamoDB", "ConsumedReadCapacityUnits", "TableName", "${Table}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "The feed", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["AWS/ApiGateway", "ConnectCount", "ApiId", "${FeedApi}"],
              ["AWS/ApiGateway", "MessageCount", "ApiId", "${FeedApi}"],
              ["AWS/ApiGateway", "ClientError", "ApiId", "${FeedApi}"],
              ["Rollbook", "FeedFailures", "service", "${Stack}"],
              ["AWS/Lambda", "Errors", "FunctionName", "${ConnectFunction}"],
              ["AWS/Lambda", "Errors", "FunctionName", "${AnnounceFunction}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "The feed's delay", "region": "${AWS::Region}", "stat": "Maximum", "metrics": [
              ["AWS/Lambda", "IteratorAge", "FunctionName", "${AnnounceFunction}"],
              ["AWS/Lambda", "Duration", "FunctionName", "${AnnounceFunction}"]]}}
        ]}

Outputs:
  AlarmTopic:
    Value: !Ref Topic
  Dashboard:
    Value: !Ref Dashboard
