"""The whole product, run on made-up sessions in a temporary folder."""
