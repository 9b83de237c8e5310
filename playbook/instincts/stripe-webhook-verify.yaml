---
id: stripe-webhook-verify
trigger: "stripe.{0,60}webhook|webhook.{0,60}stripe|stripe-signature|construct_?event"
action: "Verify a Stripe webhook before acting on it: pass the raw, unparsed body, the Stripe-Signature header and the endpoint's secret to constructEvent, and answer 400 if that fails. Events can arrive twice and out of order, so record each event id and make the handler safe to repeat. Answer 2xx once the event is stored, and do slow work afterwards."
confidence: 0.85
domain: saas-development
tags: [stripe, webhooks]
---
