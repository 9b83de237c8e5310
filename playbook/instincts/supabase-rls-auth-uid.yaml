---
id: supabase-rls-auth-uid
trigger: "row level security|(create|alter) policy|auth\\.uid|supabase/migrations"
action: "Enable row level security on every table that the API exposes. Tie each policy to the caller with (select auth.uid()) = user_id: in USING for reads and deletes, in WITH CHECK for inserts, and in both for updates. Never trust a user id that the client sends. Test as a second user and as an anonymous one."
confidence: 0.85
domain: database
tags: [supabase, rls, postgres]
---
