---
id: nextjs-suspense-boundary
trigger: "useSearchParams|missing-suspense"
action: "In the Next.js App Router, a client component that calls useSearchParams needs a Suspense boundary above it, or the production build of a static page fails. Move the call into a small child, and wrap that child in Suspense with a fallback. The dev server does not show the fault, so confirm with next build."
confidence: 0.8
domain: web-development
tags: [nextjs, react]
---
