"""Invented tables in the layouts of real releases, each with the figures that it should yield."""

LAYOUTS = {
    "three quarters beside two spans, and a cost with parts": (
        "broadcom FY2026Q2",
        """(IN MILLIONS, EXCEPT PER SHARE DATA)
        Fiscal Quarter Ended Two Fiscal Quarters Ended
        May 3, February 1, May 4, May 3, May 4,
        2026 2026 2025 2026 2025
        Cost of revenue:
        Cost of revenue 50 40 30 90 55
        Amortization of acquisition-related intangible assets 5 5 5 10 10
        Total cost of revenue 55 45 35 100 65""",
        """cost_of_sales FY2026Q2 55; cost_of_sales FY2026Q1 45; cost_of_sales FY2025Q2 35;
        cost_of_sales FY2026H1 100; cost_of_sales FY2025H1 65""",
    ),
    "GAAP beside non-GAAP, with changes": (
        "broadcom FY2026Q2",
        """GAAP Non-GAAP
        (Dollars in millions, except per share data) Q2 26 Q2 25 Change Q2 26 Q2 25 Change
        Net revenue $ 1,500 $ 1,000 +50 % $ 1,500 $ 1,000 +50 %
        Gross margin $ 900 $ 610 +$ 290 $ 1,100 $ 790 +$ 310""",
        """revenue FY2026Q2 1500; revenue FY2025Q2 1000; revenue growth_yoy FY2026Q2 50;
        gross_profit FY2026Q2 900; gross_profit FY2025Q2 610; gross_profit change_yoy FY2026Q2 290;
        adjusted_gross_profit FY2026Q2 1100; adjusted_gross_profit FY2025Q2 790;
        adjusted_gross_profit change_yoy FY2026Q2 310""",
    ),
    "shares with no heading": (
        "broadcom FY2026Q2",
        """Net revenue by segment
        (Dollars in millions) Q2 26 Q2 25 Change
        Semiconductor solutions $ 900 60 % $ 500 50 % +80 %
        Total net revenue $ 1,500 100 % $ 1,000 100 % +50 %""",
        "revenue FY2026Q2 1500; revenue FY2025Q2 1000; revenue growth_yoy FY2026Q2 50",
    ),
    "one date over two lengths, each with its growth": (
        "cisco FY2026Q2",
        """REVENUE FOR GROUPS OF SIMILAR PRODUCTS AND SERVICES
        (In millions, except percentages)
        January 24, 2026
        Three Months Ended Six Months Ended
        Amount Y/Y % Amount Y/Y %
        Revenue:
        Networking $ 800 21% $ 1,500 (3)%
        Security 200 (4)% 400 —%
        Total Product 1,000 14% 1,900 12%""",
        """networking_revenue FY2026Q2 800; networking_revenue growth_yoy FY2026Q2 21;
        networking_revenue FY2026H1 1500; networking_revenue growth_yoy FY2026H1 -3;
        product_revenue FY2026Q2 1000; product_revenue growth_yoy FY2026Q2 14;
        product_revenue FY2026H1 1900; product_revenue growth_yoy FY2026H1 12""",
    ),
    "a total that takes its line from the title": (
        "cisco FY2026Q2",
        """REMAINING PERFORMANCE OBLIGATIONS
        (In millions, except percentages)
        January 24, 2026 October 25, 2025
        Amount Y/Y% Amount Y/Y%
        Product (1) $ 200 8 % $ 210 10 %
        Services 220 2 % 215 4 %
        Total $ 420 5 % $ 425 7 %""",
        """remaining_performance_obligations FY2026Q2 420; remaining_performance_obligations FY2026Q1 425;
        remaining_performance_obligations growth_yoy FY2026Q2 5;
        remaining_performance_obligations growth_yoy FY2026Q1 7""",
    ),
    "amounts with their own scale": (
        "cisco FY2026Q2",
        """| | Q2 FY 2026 | Q2 FY 2025 | Vs. Q2 FY 2025 |
        |---|---|---|---|
        | **Revenue** | $ | 15.4 billion | $ | 14.0 billion | 10% |

        Cisco expects to achieve the following results for the third quarter of fiscal 2026:

        | Q3 FY 2026 | |
        | Revenue | $15.1 billion - $15.9 billion |
        | Non-GAAP gross margin | 65% - 66% |""",
        """revenue FY2026Q2 15.4 usd_billion; revenue FY2025Q2 14.0 usd_billion;
        revenue growth_yoy FY2026Q2 10;
        revenue FY2026Q3 guidance range 15.1 15.9 usd_billion;
        adjusted_gross_profit share revenue FY2026Q3 guidance range 65 66""",
    ),
    "a balance sheet, then cash flows": (
        "cisco FY2026Q2",
        """BALANCE SHEETS
        (In millions)
        January 24,
        2026
        Inventories ........ 390
        Current liabilities:
        Deferred revenue 160
        Total current liabilities 360
        Deferred revenue 120
        STATEMENTS OF CASH FLOWS
        (In millions)
        Six Months Ended
        January 24, 2026 January 25, 2025
        Inventories (76) 44
        Deferred revenue 29 (80)""",
        """inventory FY2026Q2 390; deferred_revenue_current FY2026Q2 160;
        deferred_revenue_noncurrent FY2026Q2 120""",
    ),
    "end markets, their shares, and an outlook": (
        "marvell FY2026Q2",
        """Three Months Ended % Change
        Revenue by End Market
        (In millions) August 2, 2025 May 3, 2025 August 3, 2024 YoY QoQ
        Data center $ 150.0 $ 120.0 $ 75.0 100 % 25 %
        Enterprise networking 19.0 17.0 15.0 27 % 12 %
        Three Months Ended
        Revenue by End Market % of Total August 2, 2025 May 3, 2025
        Data center 74 % 76 %
        Total Net Revenue 100 % 100 %
        Outlook for the Third Quarter of Fiscal Year 2026
        (In millions, except per share amounts)
        Outlook for Three Months Ended
        November 1, 2025
        GAAP net revenue $206 +/- 5%
        Non-GAAP net revenue $206 +/- 5%""",
        """data_center_revenue FY2026Q2 150.0; data_center_revenue FY2026Q1 120.0;
        data_center_revenue FY2025Q2 75.0; data_center_revenue growth_yoy FY2026Q2 100;
        data_center_revenue growth_qoq FY2026Q2 25; data_center_revenue share revenue FY2026Q2 74;
        data_center_revenue share revenue FY2026Q1 76; revenue FY2026Q3 guidance about 206""",
    ),
    "lines are matched whole, and only where they are revenue": (
        "hpe FY2026Q2",
        """Segment Information
        For the three months ended
        April 30, 2026
        In millions
        Net Revenue:
        Networking:
        Data Center Networking 32
        Total Networking 270
        Cloud & AI 770
        Financial Services 90
        Total segment net revenue 1,130
        Total consolidated net revenue 1,100
        Earnings Before Taxes:
        Networking 58""",
        "data_center_networking_revenue FY2026Q2 32; networking_revenue FY2026Q2 270; revenue FY2026Q2 1100",
    ),
    "a segment's own revenue": (
        "amd FY2026Q2",
        """(Millions)
        Q2'26 Q2'25 Y/Y
        Data Center
        Net revenue $ 600 $ 300 Up 100%
        Operating income 100 50 Up 100%
        Embedded
        Net revenue 80 80 Flat""",
        """data_center_revenue FY2026Q2 600; data_center_revenue FY2025Q2 300;
        data_center_revenue growth_yoy FY2026Q2 100""",
    ),
    "quarters over their years, and margins in points": (
        "lumentum FY2026Q1",
        """Non-GAAP Results ($ in millions)
        Q1 Q4 Q1 Change
        FY 2026 FY 2025 FY 2025 Q/Q Y/Y
        Gross margin 39.0 % 37.5 % 32.0 % 150 bps 700 bps""",
        """adjusted_gross_profit share revenue FY2026Q1 39.0;
        adjusted_gross_profit share revenue FY2025Q4 37.5;
        adjusted_gross_profit share revenue FY2025Q1 32.0""",
    ),
    "quarters beside whole years": (
        "coherent FY2025Q4",
        """$ Millions Q4 FY25 Q4 FY24 Y/Y FY 2025 FY 2024 FY/FY
        Revenues $ 150 $ 120 25.0% $ 550 $ 500 10.0%""",
        """revenue FY2025Q4 150; revenue FY2024Q4 120; revenue growth_yoy FY2025Q4 25.0;
        revenue FY2025 550; revenue FY2024 500; revenue growth_yoy FY2025 10.0""",
    ),
    "a total after a subtotal is not that of the closed section": (
        "cisco FY2026Q2",
        """(In millions)
        Q2 FY26
        Product revenue:
        Security 200
        Total Product 1,000
        Services 300
        Total 1,300""",
        "product_revenue FY2026Q2 1000; service_revenue FY2026Q2 300",
    ),
    "bars with the empty cells left out, and a wrapped note": (
        "dell FY2027Q1",
        """| Q1 FY27 | Q1 FY26 | Change |
        (in millions, except per share amounts
        and percentages; unaudited)
        | Net revenue | $ | 400 | $ | 200 | 100 | % |
        Weighted average shares:
        | Basic | 7 | 7 | 0% |
        Percentage of Total Net Revenue:
        | Gross margin | 18% | 21% |""",
        """revenue FY2027Q1 400; revenue FY2026Q1 200; revenue growth_yoy FY2027Q1 100;
        gross_profit share revenue FY2027Q1 18; gross_profit share revenue FY2026Q1 21""",
    ),
    "low and high": (
        "astera FY2026Q3",
        """Outlook for Three Months Ending December 31, 2026
        Low High
        GAAP gross margin 70.5 % 72.5 %""",
        "gross_profit share revenue FY2026Q4 guidance range 70.5 72.5",
    ),
    "an actual beside its old guidance": (
        "celestica FY2026Q2",
        """Q2 2026 Actual Q2 2026 Guidance
        Revenue (in billions) $4.5 $4.1 to $4.4""",
        "revenue FY2026Q2 4.5 usd_billion",
    ),
    "notes, shares, and a subtotal with no label": (
        "celestica FY2026Q2",
        """(in millions of U.S. dollars)
        Revenue by segment: Three months ended June 30
        2026
        % of total
        CCS
        Communications $ 190.0 61 %
        Servers 47.0 15 %
        $ 237.0 76 %
        Note June 30 2026
        Inventories 6 204.5""",
        """communications_revenue FY2026Q2 190.0; communications_revenue share revenue FY2026Q2 61;
        ccs_revenue FY2026Q2 237.0; ccs_revenue share revenue FY2026Q2 76; inventory FY2026Q2 204.5""",
    ),
    "weeks, in other dollars": (
        "arista FY2026Q3",
        """(C$ thousands)
        Thirteen Weeks Ended 39 Weeks Ended
        Sept. 26, 2026 Sept. 26, 2026
        Net sales 412² 1,200""",
        "revenue FY2026Q3 412 cad_thousand; revenue FY2026Q1-FY2026Q3 1200 cad_thousand",
    ),
    "growth in a row of its own": (
        "arista FY2026Q3",
        """($M) 3Q25 3Q26
        Revenue 200 300
        Y/Y growth 20% 50%""",
        """revenue FY2025Q3 200; revenue FY2026Q3 300; revenue growth_yoy FY2025Q3 20;
        revenue growth_yoy FY2026Q3 50""",
    ),
}
