# Model-written literals for TestSlipsAgreeWithValidate. The blocks are not complete.

resource "aws_vpc" "this" {
  cidr_block       = "10.20.0.0/16"
  instance_tenancy = "default"
}

resource "aws_subnet" "this" {
  cidr_block                          = "10.20.1.0/24"
  private_dns_hostname_type_on_launch = "ip-name"
}

resource "aws_security_group_rule" "this" {
  type        = "ingress"
  description = "Web traffic"
  from_port   = 443
}

resource "aws_lb" "this" {
  name               = "shop-front"
  load_balancer_type = "application"
  ip_address_type    = "dualstack"
  idle_timeout       = 60
}

resource "aws_lb_target_group" "this" {
  name        = "shop-api"
  port        = 8080
  protocol    = "HTTP"
  target_type = "ip"
  health_check {
    interval          = 30
    healthy_threshold = 3
    protocol          = "HTTPS"
  }
}

resource "aws_lb_listener" "this" {
  protocol = "HTTPS"
  port     = 443
  default_action {
    type = "forward"
  }
}

resource "aws_iam_role" "this" {
  name                 = "shop-deploy"
  max_session_duration = 3600
  permissions_boundary = "arn:aws:iam::123456789012:policy/boundary"
}

resource "aws_cloudwatch_log_group" "this" {
  name              = "/shop/api"
  retention_in_days = 30
}

resource "aws_cloudwatch_metric_alarm" "this" {
  alarm_name          = "queue-depth"
  comparison_operator = "GreaterThanThreshold"
  evaluation_periods  = 2
  statistic           = "Average"
  treat_missing_data  = "notBreaching"
}

resource "aws_lambda_function" "this" {
  function_name = "resize-image"
  runtime       = "python3.12"
  timeout       = 30
  memory_size   = 256
  architectures = ["arm64"]
}

resource "aws_db_instance" "this" {
  identifier              = "shop-main"
  backup_retention_period = 7
  backup_window           = "03:00-04:00"
  maintenance_window      = "sun:05:00-sun:06:00"
}

resource "aws_dynamodb_table" "this" {
  billing_mode = "PAY_PER_REQUEST"
  attribute {
    type = "S"
  }
}

resource "aws_kms_key" "this" {
  key_usage               = "ENCRYPT_DECRYPT"
  deletion_window_in_days = 14
}

resource "aws_kms_alias" "this" {
  name = "alias/shop"
}

resource "aws_ecs_task_definition" "this" {
  family                   = "shop-api"
  network_mode             = "awsvpc"
  requires_compatibilities = ["FARGATE"]
}

resource "aws_route53_record" "this" {
  type = "CNAME"
}

resource "aws_s3_bucket_versioning" "this" {
  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket_lifecycle_configuration" "this" {
  rule {
    id     = "expire-logs"
    status = "Enabled"
  }
}

resource "aws_sqs_queue" "this" {
  visibility_timeout_seconds = 60
  redrive_policy             = "{\"maxReceiveCount\":5}"
}

resource "aws_ssm_parameter" "this" {
  type = "SecureString"
  tier = "Standard"
}
