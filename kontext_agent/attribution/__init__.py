"""Which tool's output a request paid for.

`gauge` weighs what enters the context, `context` turns weights into each request's breakdown,
`charges` prices a breakdown, and `explanation` adds charges up into sources and findings.
"""
