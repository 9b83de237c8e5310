---
id: service-role-cross-user
trigger: "service[_-]?role|supabase_secret_key|supabase_?admin|auth\\.admin"
action: "The service role bypasses row level security. Use it only on the server, for work that has to cross users, such as a webhook or an admin job. Check the caller's right to do that first, and filter each query by owner yourself. Everywhere else use the user's own client. Keep the key out of NEXT_PUBLIC_ variables and client code."
confidence: 0.85
domain: security
tags: [supabase, authorization]
---
