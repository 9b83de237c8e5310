---
id: security-headers-vercel
trigger: "vercel\\.json|next\\.config\\.[cm]?[jt]s|vercel (deploy|--prod)"
action: "Before deploying to Vercel, set security headers in one place, either vercel.json or headers() in next.config: Content-Security-Policy with frame-ancestors, X-Content-Type-Options: nosniff, Referrer-Policy and Permissions-Policy. Try a new policy as Content-Security-Policy-Report-Only first, and confirm the headers on the deployed site with curl -I."
confidence: 0.8
domain: deploy
tags: [vercel, headers]
---
