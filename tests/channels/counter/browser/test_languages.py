from playwright.sync_api import expect


def test_staff_see_the_customers_language(page, counter):
    counter.customer_writes("hello, I want to talk to a person")
    page.goto("/")
    page.get_by_role("link", name="Conversas").click()
    page.get_by_role("button", name="Dona Zefa").click()
    expect(page.locator(".who")).to_contain_text("Fala inglês")
